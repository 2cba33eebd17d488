package dev.dovetail.verify.internal;

import dev.dovetail.engine.ProgressListener;
import dev.dovetail.verify.Difference;
import java.io.IOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares two bags of rows by sums of row hashes. The sums are kept in buckets, so that a second
 * pass can name a row that differs while remembering the rows of one bucket alone.
 */
final class UnorderedComparison {
  private static final int BUCKET_BITS = 16;
  private static final int COLUMNS_NAMED = 5;

  private final Side before;
  private final Side after;
  private final SchemaRules rules;
  private final StoredFile.Layouts layouts;
  private final List<Leaf> columns;
  private final RowHashes hashes;

  /** The earlier side's sums less the later side's. */
  private final long[] buckets = new long[1 << BUCKET_BITS];

  UnorderedComparison(
      Side before, Side after, SchemaRules rules, StoredFile.Layouts layouts, Workers workers) {
    this.before = before;
    this.after = after;
    this.rules = rules;
    this.layouts = layouts;
    Map<List<Leaf.Name>, Leaf> union = new LinkedHashMap<>();
    Stream.concat(after.leaves(), before.leaves().filter(leaf -> !rules.isDropped(leaf)))
        .forEach(leaf -> union.putIfAbsent(leaf.key(), leaf));
    this.columns = List.copyOf(union.values());
    this.hashes = new RowHashes(columns, rules.allowsWidening(), workers);
  }

  /**
   * Null if only the order of the rows differs.
   *
   * @param positional where the sides first differ in order; it is the answer unless moved rows
   *     explain it, since it can show the values
   */
  @Nullable Difference difference(OrderedComparison.Found positional, ProgressListener progress)
      throws IOException {
    Optional<Difference> schemas = schemaDifference();
    if (schemas.isPresent()) {
      return schemas.get();
    }
    Summer old = new Summer(1, positional.position());
    Summer now = new Summer(-1, positional.position());
    long[] oldColumns = scan(before, old, progress);
    long[] newColumns = scan(after, now, ProgressListener.NONE);
    OptionalInt bucket =
        IntStream.range(0, buckets.length).filter(i -> buckets[i] != 0).findFirst();
    if (bucket.isEmpty()) {
      return null;
    }
    if (before.rows() != after.rows()) {
      return unmatchedRow(
          bucket.getAsInt(), null, "A has " + before.rows() + " rows and B has " + after.rows());
    }
    List<String> changed =
        IntStream.range(0, columns.size())
            .filter(i -> oldColumns[i] != newColumns[i])
            .mapToObj(i -> columns.get(i).toString())
            .toList();
    Difference first = positional.difference();
    boolean bothUnmatched = buckets[old.watchedBucket] != 0 && buckets[now.watchedBucket] != 0;
    if (first.row() != null
        && bothUnmatched
        && (changed.isEmpty() || changed.contains(first.column()))) {
      return first;
    }
    return unmatchedRow(
        bucket.getAsInt(), changed.size() == 1 ? changed.get(0) : null, describe(changed));
  }

  private static String describe(List<String> changed) {
    if (changed.isEmpty()) {
      return "each column has the same values, but they are in other rows";
    }
    String names = changed.stream().limit(COLUMNS_NAMED).collect(Collectors.joining(", "));
    return "the values differ in "
        + (changed.size() == 1 ? "column " : "columns ")
        + names
        + (changed.size() > COLUMNS_NAMED ? " and others" : "");
  }

  /** Each schema must fit at least one of the other side's. */
  private Optional<Difference> schemaDifference() {
    Stream<Optional<Difference>> lost =
        before.layouts().entrySet().stream()
            .map(old -> unlessAnyFits(after, now -> check(old, now)));
    Stream<Optional<Difference>> gained =
        after.layouts().entrySet().stream()
            .map(now -> unlessAnyFits(before, old -> check(old, now)));
    return Stream.concat(lost, gained).flatMap(Optional::stream).findFirst();
  }

  private Optional<Difference> check(Map.Entry<Layout, String> old, Map.Entry<Layout, String> now) {
    return Optional.ofNullable(
        rules.check(old.getKey(), old.getValue(), now.getKey(), now.getValue()));
  }

  private static Optional<Difference> unlessAnyFits(
      Side side, Function<Map.Entry<Layout, String>, Optional<Difference>> check) {
    Collection<Map.Entry<Layout, String>> candidates = side.layouts().entrySet();
    return candidates.stream().map(check).anyMatch(Optional::isEmpty)
        ? Optional.empty()
        : candidates.stream().findFirst().flatMap(check);
  }

  private long[] scan(Side side, RowHashes.Listener listener, ProgressListener progress)
      throws IOException {
    return hashes.scan(new RowGroups(side.files(), layouts, progress), listener);
  }

  private static int bucketOf(long hash) {
    return (int) (hash >>> (Long.SIZE - BUCKET_BITS));
  }

  /** Adds one side to the buckets, and notes the bucket of the row at one position. */
  private final class Summer implements RowHashes.Listener {
    private final int sign;
    private long untilWatched;
    private int watchedBucket;

    Summer(int sign, long watchedPosition) {
      this.sign = sign;
      this.untilWatched = watchedPosition;
    }

    @Override
    public void row(long hash, StoredRowGroup group, long row) {
      buckets[bucketOf(hash)] += sign * hash;
      if (untilWatched-- == 0) {
        watchedBucket = bucketOf(hash);
      }
    }
  }

  /** How often a row occurs on each side, and where it does first. */
  private static final class Occurrences {
    private final String file;
    private final long row;
    private long inBefore;
    private long inAfter;

    Occurrences(StoredRowGroup group, long row) {
      this.file = group.file().name();
      this.row = group.firstRow() + row;
    }
  }

  private Difference unmatchedRow(int bucket, @Nullable String column, String summary)
      throws IOException {
    Map<Long, Occurrences> rows = new LinkedHashMap<>();
    count(before, bucket, rows, seen -> seen.inBefore++);
    count(after, bucket, rows, seen -> seen.inAfter++);
    Occurrences odd =
        rows.values().stream()
            .filter(seen -> seen.inBefore != seen.inAfter)
            .findFirst()
            .orElseThrow();
    String how =
        odd.inBefore == 0
            ? "is not in A"
            : odd.inAfter == 0
                ? "is not in B"
                : "has " + odd.inBefore + " copies in A and " + odd.inAfter + " in B";
    return new Difference(
        summary + ": row " + odd.row + " of " + odd.file + " " + how, odd.file, column, odd.row);
  }

  private void count(
      Side side, int bucket, Map<Long, Occurrences> rows, Consumer<Occurrences> tally)
      throws IOException {
    RowHashes.Listener listener =
        (hash, group, row) -> {
          if (bucketOf(hash) == bucket) {
            tally.accept(rows.computeIfAbsent(hash, unseen -> new Occurrences(group, row)));
          }
        };
    scan(side, listener, ProgressListener.NONE);
  }
}

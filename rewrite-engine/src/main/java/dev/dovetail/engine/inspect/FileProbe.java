package dev.dovetail.engine.inspect;

import dev.dovetail.engine.filter.Condition;
import dev.dovetail.engine.filter.FieldName;
import dev.dovetail.engine.inspect.ProbeResult.Reach;
import dev.dovetail.format.meta.ChunkMetadata;
import dev.dovetail.format.meta.PageLocation;
import dev.dovetail.format.meta.RowGroup;
import dev.dovetail.format.read.InputRowGroup;
import dev.dovetail.format.read.PageReader;
import dev.dovetail.format.read.ParquetFile;
import dev.dovetail.format.read.StatedIndexes;
import java.io.IOException;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Takes the row groups of one file through a reader's ways of skipping, in parquet-java's order.
 */
final class FileProbe {
  private final ParquetFile file;
  private final Condition filter;

  /** The tests of stored columns. */
  private final IdentityHashMap<Condition.Test, ChunkCheck> stored = new IdentityHashMap<>();

  /** The others, with whether a row may pass them. */
  private final IdentityHashMap<Condition.Test, Boolean> settled = new IdentityHashMap<>();

  /** What one way of skipping leaves of a row group, for one test. */
  private interface Sieve {
    BitSet rows(ChunkCheck test) throws IOException;
  }

  /** A way of skipping that keeps or drops a row group whole. */
  private interface Gate {
    boolean admits(ChunkCheck test) throws IOException;
  }

  FileProbe(ParquetFile file, Condition filter, Function<FieldName, Probe.Source> columns) {
    this.file = file;
    this.filter = filter;
    bind(filter, columns);
  }

  private void bind(Condition condition, Function<FieldName, Probe.Source> columns) {
    parts(condition).forEach(part -> bind(part, columns));
    if (condition instanceof Condition.Test test) {
      Probe.Source source = columns.apply(test.column());
      if (source instanceof Probe.Source.Stored found
          && ChunkCheck.canPrune(test, found.column())) {
        stored.put(test, new ChunkCheck(test, found.column()));
      } else {
        settled.put(
            test,
            !(source instanceof Probe.Source.Constant constant)
                || ValueCheck.mayHoldFor(test, constant.text()));
      }
    }
  }

  private static List<Condition> parts(Condition condition) {
    if (condition instanceof Condition.And and) {
      return and.parts();
    }
    return condition instanceof Condition.Or or ? or.parts() : List.of();
  }

  ProbeResult run(boolean listed) throws IOException {
    boolean opened = listed && passes(test -> true);
    ProbeResult sum = ProbeResult.NOTHING;
    try (PageReader reader = new PageReader()) {
      for (int i = 0; i < file.footer().rowGroups().size(); i++) {
        try (InputRowGroup group = file.rowGroup(i, Set.of())) {
          sum = group.metadata().rowCount() == 0 ? sum : sum.plus(probe(group, opened, reader));
        }
      }
    }
    return new ProbeResult(
        sum.all().inFiles(1),
        sum.afterListing().inFiles(opened ? 1 : 0),
        inOneFile(sum.afterBounds()),
        inOneFile(sum.afterDictionaries()),
        inOneFile(sum.afterPageIndexes()),
        0);
  }

  private static Reach inOneFile(Reach reach) {
    return reach.inFiles(Math.min(1, reach.rowGroups()));
  }

  private ProbeResult probe(InputRowGroup group, boolean opened, PageReader reader)
      throws IOException {
    Reach whole = whole(group, reader);
    boolean inBounds = opened && passes(test -> test.isWithinBounds(group));
    boolean read =
        inBounds
            && passes(test -> test.isInDictionary(group, reader))
            && passes(test -> test.isInBloomFilter(group));
    return new ProbeResult(
        whole,
        opened ? whole : Reach.NONE,
        inBounds ? whole : Reach.NONE,
        read ? whole : Reach.NONE,
        read ? pagesToRead(group, whole) : Reach.NONE,
        0);
  }

  private static Reach whole(InputRowGroup group, PageReader reader) throws IOException {
    RowGroup metadata = group.metadata();
    long pages = 0;
    for (int column = 0; column < metadata.chunks().size(); column++) {
      pages +=
          metadata.chunks().get(column).pageCounts().isEmpty()
              ? group.chunk(column, reader, false).pages().size()
              : group.estimateChunk(column).layout().pageCount();
    }
    return new Reach(0, 1, pages, metadata.rowCount(), metadata.storedSize());
  }

  private Reach pagesToRead(InputRowGroup group, Reach whole) throws IOException {
    List<ChunkMetadata> chunks = group.metadata().chunks();
    if (whole.rows() > Integer.MAX_VALUE
        || chunks.stream().anyMatch(chunk -> chunk.location().offsetIndex() == null)) {
      return whole;
    }
    group.prefetchIndexes(IntStream.range(0, chunks.size()).toArray(), false);
    BitSet rows = rows(filter, (int) whole.rows(), test -> test.rowsInPages(group));
    Reach reach = new Reach(0, 1, 0, rows.cardinality(), 0);
    for (int column = 0; column < chunks.size(); column++) {
      List<PageLocation> pages = new StatedIndexes(group, column).pages();
      long skipped = 0;
      long count = pages.size();
      for (int i = 0, next = rows.nextSetBit(0); i < pages.size(); i++) {
        long end = i + 1 < pages.size() ? pages.get(i + 1).firstRow() : whole.rows();
        if (next < 0 || next >= end) {
          skipped += pages.get(i).size();
          count--;
        } else {
          next = rows.nextSetBit((int) end);
        }
      }
      reach = reach.plus(new Reach(0, 0, count, 0, chunks.get(column).storedSize() - skipped));
    }
    return rows.isEmpty() ? Reach.NONE : reach;
  }

  private boolean passes(Gate gate) throws IOException {
    return !rows(filter, 1, test -> firstRows(gate.admits(test) ? 1 : 0)).isEmpty();
  }

  private BitSet rows(Condition condition, int count, Sieve sieve) throws IOException {
    if (condition instanceof Condition.Constant constant) {
      return firstRows(constant.value() ? count : 0);
    }
    if (condition instanceof Condition.Test test) {
      ChunkCheck check = stored.get(test);
      return check != null
          ? sieve.rows(check)
          : firstRows(settled.getOrDefault(test, true) ? count : 0);
    }
    boolean all = condition instanceof Condition.And;
    BitSet rows = firstRows(all ? count : 0);
    for (Condition part : parts(condition)) {
      if (all) {
        rows.and(rows(part, count, sieve));
      } else {
        rows.or(rows(part, count, sieve));
      }
    }
    return rows;
  }

  private static BitSet firstRows(int count) {
    BitSet rows = new BitSet();
    rows.set(0, count);
    return rows;
  }
}

package dev.dovetail.engine.inspect;

import dev.dovetail.engine.filter.Condition;
import dev.dovetail.engine.filter.FieldName;
import dev.dovetail.engine.folder.FolderListing;
import dev.dovetail.format.io.Location;
import dev.dovetail.format.read.ParquetFile;
import dev.dovetail.format.schema.Column;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Counts what a filter lets a reader skip. It reads footers, indexes and the dictionaries of the
 * filter's columns. Many threads may add files at once.
 *
 * <pre>{@code
 * ProbeResult result = Probe.of(List.of(folder), "ss_item_sk = 4711");
 * }</pre>
 */
public final class Probe {
  private final Condition filter;
  private final AtomicReference<ProbeResult> sum = new AtomicReference<>(ProbeResult.NOTHING);

  /** Where a file has the values of a filter's column. */
  public sealed interface Source {
    record Stored(Column column) implements Source {}

    /** All rows have one value, spelled as in a partition folder's name; or they are all null. */
    record Constant(@Nullable String text) implements Source {}

    /** Nothing in the file can rule a row out. */
    record Unknown() implements Source {}
  }

  public Probe(Condition filter) {
    this.filter = filter;
  }

  /**
   * Probes the files under some paths. A folder such as {@code day=2024-03-01} acts as a column.
   *
   * @param filter a SQL predicate
   * @throws IllegalArgumentException if it is none, or if no file has one of its columns
   */
  public static ProbeResult of(List<Path> paths, String filter) throws IOException {
    return at(paths.stream().map(Location::of).toList(), filter);
  }

  /** The same on any stores. */
  public static ProbeResult at(List<Location> paths, String filter) throws IOException {
    FolderProbe probe = new FolderProbe(Condition.parse(filter));
    return probe.run(FolderListing.ofAnyFolder(paths).files());
  }

  /**
   * Counts a file.
   *
   * @param listed false if a reader rules it out without opening it
   * @throws IllegalArgumentException if a constant is not of its column's type
   */
  public void add(ParquetFile file, boolean listed, Function<FieldName, Source> columns)
      throws IOException {
    sum.accumulateAndGet(new FileProbe(file, filter, columns).run(listed), ProbeResult::plus);
  }

  /** Counts a file that could not be looked into. */
  public void leaveOut() {
    ProbeResult.Reach none = ProbeResult.Reach.NONE;
    sum.accumulateAndGet(new ProbeResult(none, none, none, none, none, 1), ProbeResult::plus);
  }

  public ProbeResult result() {
    return Objects.requireNonNull(sum.get());
  }
}

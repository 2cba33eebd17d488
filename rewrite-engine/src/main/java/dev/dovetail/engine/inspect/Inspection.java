package dev.dovetail.engine.inspect;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.folder.FolderListing;
import dev.dovetail.format.io.Location;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * The layout of some Parquet files. Files that cannot be read appear among the findings alone.
 *
 * @param skipped what is neither hidden nor a data file
 */
public record Inspection(
    List<FileSummary> files,
    List<ColumnSummary> columns,
    List<Finding> findings,
    List<CompactionResult.Skipped> skipped) {
  private static final long FIRST_BUCKET_LIMIT = 16 << 10;
  private static final int BUCKET_GROWTH = 4;

  /** The files and row groups of at least {@code from} bytes, and fewer than {@code to}. */
  public record SizeBucket(long from, long to, long files, long fileBytes, long rowGroups) {}

  /**
   * Reads the footers under some paths.
   *
   * @throws IllegalArgumentException if a path is missing
   */
  public static Inspection of(List<Path> paths) throws IOException {
    return at(paths.stream().map(Location::of).toList());
  }

  /** The same on any stores. */
  public static Inspection at(List<Location> locations) throws IOException {
    FolderListing listing = FolderListing.ofAnyFolder(locations);
    Inspector inspector = new Inspector();
    try {
      FolderListing.of(locations);
    } catch (IllegalArgumentException refusal) {
      inspector.noteTable(String.valueOf(refusal.getMessage()));
    }
    for (FolderListing.Folder folder : listing.folders()) {
      inspector.addFolder(folder.files());
    }
    return inspector.finish(listing.skipped());
  }

  public CompactionResult.Totals totals() {
    return new CompactionResult.Totals(
        files.size(),
        sum(file -> file.rowGroups().size()),
        sum(FileSummary::rows),
        sum(FileSummary::bytes));
  }

  public long sum(ToLongFunction<FileSummary> measure) {
    return files.stream().mapToLong(measure).sum();
  }

  /** From the first bucket that holds anything to the last. */
  public List<SizeBucket> histogram() {
    long[] fileSizes = files.stream().mapToLong(FileSummary::bytes).toArray();
    long[] groupSizes =
        files.stream()
            .flatMap(file -> file.rowGroups().stream())
            .mapToLong(FileSummary.RowGroupSummary::bytes)
            .toArray();
    long largest = Arrays.stream(fileSizes).max().orElse(-1);
    List<SizeBucket> buckets = new ArrayList<>();
    for (long from = 0, to = FIRST_BUCKET_LIMIT; from <= largest; from = to, to *= BUCKET_GROWTH) {
      long[] inBucket = between(fileSizes, from, to);
      int groups = between(groupSizes, from, to).length;
      if (inBucket.length + groups > 0 || !buckets.isEmpty()) {
        buckets.add(
            new SizeBucket(from, to, inBucket.length, Arrays.stream(inBucket).sum(), groups));
      }
    }
    return buckets;
  }

  private static long[] between(long[] sizes, long from, long to) {
    return Arrays.stream(sizes).filter(size -> size >= from && size < to).toArray();
  }

  /** The one compaction that mends every finding that can be mended, if there is such a finding. */
  public Optional<Remedy> remedy() {
    if (findings.stream().anyMatch(finding -> finding.kind() == Finding.Kind.TABLE_FOLDER)) {
      return Optional.empty();
    }
    return findings.stream()
        .flatMap(finding -> Stream.ofNullable(finding.remedy()))
        .reduce(Remedy::and);
  }
}

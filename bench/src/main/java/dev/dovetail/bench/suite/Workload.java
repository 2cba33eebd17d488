package dev.dovetail.bench.suite;

import dev.dovetail.bench.data.Dataset;
import dev.dovetail.bench.data.Deletes;
import org.jspecify.annotations.Nullable;

/** An input, and the output that is wanted of it. Cells of one workload can be compared. */
public record Workload(
    String name,
    Dataset input,
    String codec,
    int writerVersion,
    long rowGroupSize,
    Deletes deletes,
    @Nullable Expiry expiry) {
  /** Iceberg's defaults. */
  public static final long TARGET_FILE_SIZE = 512L << 20;

  static final long ROW_GROUP_SIZE = 128L << 20;

  /** With this many, each file is small beside a row group that holds a quarter of the rows. */
  static final int LEAST_SMALL_FILES = 16;

  private static final int SMALL_FILES = 187;
  private static final int LARGE_FILES = 4;

  Workload(String name, Dataset input, String codec, int writerVersion, long rowGroupSize) {
    this(name, input, codec, writerVersion, rowGroupSize, Deletes.NONE, null);
  }

  Workload expiring(String newName, Expiry change) {
    return new Workload(newName, input, codec, writerVersion, rowGroupSize, deletes, change);
  }

  /** Row groups shrink with the rows, so that large files stay large beside them. */
  public static Workload storeSales(Preset preset, boolean large, int writerVersion, String codec) {
    double scale = (double) preset.rows() / Preset.FULL_ROWS;
    int files =
        large ? LARGE_FILES : Math.max(LEAST_SMALL_FILES, (int) Math.round(SMALL_FILES * scale));
    return new Workload(
        (large ? "large" : "small") + "-v" + writerVersion + "-" + codec,
        new Dataset(Dataset.Kind.STORE_SALES, preset.rows(), files, writerVersion),
        codec,
        writerVersion,
        Math.round(ROW_GROUP_SIZE * scale));
  }

  /** The same work on fewer rows, which takes the same paths through the code. */
  public Workload dividedBy(int divisor) {
    int files = Math.max(Math.min(input.files(), LEAST_SMALL_FILES), input.files() / divisor);
    long rows = Math.max(files, input.rows() / divisor);
    return new Workload(
        name,
        new Dataset(input.kind(), rows, files, input.writerVersion()),
        codec,
        writerVersion,
        rowGroupSize / divisor,
        deletes,
        expiry);
  }
}

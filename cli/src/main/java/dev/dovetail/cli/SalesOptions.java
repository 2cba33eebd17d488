package dev.dovetail.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.dovetail.format.meta.Codec;
import dev.dovetail.format.meta.Compression;
import dev.dovetail.format.write.WriterVersion;
import dev.dovetail.tpcds.Generation;
import dev.dovetail.tpcds.Layout;
import dev.dovetail.tpcds.StoreSales;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The arguments that say which store_sales files to generate. */
final class SalesOptions {
  private static final int DEFAULT_FILES = 200;

  @Option(
      names = "--rows",
      order = 10,
      paramLabel = "N",
      converter = RowCount.class,
      description = "The exact number of rows, such as 10M. Default: 2M.")
  private long rows = 2_000_000;

  @Option(
      names = "--files",
      order = 11,
      paramLabel = "N",
      description =
          "The number of files; with --partition-by, the most in each partition. Default: 200.")
  private @Nullable Integer files;

  @Option(
      names = "--codec",
      order = 12,
      paramLabel = "NAME[:LEVEL]",
      converter = RewriteOptions.CodecName.class,
      description = "zstd, snappy, gzip, lz4 or uncompressed. Default: zstd.")
  private Compression compression = Compression.of(Codec.ZSTD);

  @Option(
      names = "--writer-version",
      order = 13,
      paramLabel = "v1|v2",
      description = "Parquet's page format and encodings. Default: v1.")
  private WriterVersion writerVersion = WriterVersion.V1;

  @Option(
      names = "--partition-by",
      order = 14,
      paramLabel = "COLUMN",
      description = "Partition by an int column, such as ss_store_sk or ss_sold_date_sk.")
  private @Nullable String partitionColumn;

  @Option(
      names = "--dry-run",
      order = 41,
      description = "Say what would be generated, and write nothing.")
  private boolean dryRun;

  boolean isDryRun() {
    return dryRun;
  }

  private int files() {
    return files != null ? files : (int) Math.min(rows, DEFAULT_FILES);
  }

  Generation generation() {
    StoreSales sales = StoreSales.of(rows);
    Layout layout =
        Layout.ofFiles(files())
            .withCodec(compression.codec().label())
            .withWriterVersion(writerVersion == WriterVersion.V1 ? 1 : 2);
    if (compression.level() != null) {
      layout = layout.withLevel(compression.level());
    }
    return new Generation(
        sales, partitionColumn == null ? layout : layout.withPartitionColumn(partitionColumn));
  }

  /** What a dry run says. */
  void printPlan(Console console) {
    console.line(
        "Would generate "
            + Text.count(rows, "row")
            + " in "
            + (partitionColumn == null ? "" : "up to ")
            + Text.count(files(), "file")
            + (partitionColumn == null ? "" : " for each partition")
            + ". Nothing was written.");
  }

  void writePlan(JsonGenerator json) throws IOException {
    json.writeBooleanField("dry_run", true);
    json.writeNumberField("rows", rows);
    json.writeNumberField(partitionColumn == null ? "files" : "most_files_per_partition", files());
  }
}

package dev.dovetail.cli;

import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.format.meta.Compression;
import dev.dovetail.format.meta.Encoding;
import dev.dovetail.format.write.WriterVersion;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options of {@code compact} that say how files are written, and with what resources. */
final class RewriteOptions {
  @Option(
      names = "--target-file-size",
      order = 10,
      paramLabel = "SIZE",
      converter = ByteSize.class,
      description = "Size of the output files, such as 256MB or 1GiB. Default: 512MiB.")
  private @Nullable Long targetFileSize;

  @Option(
      names = "--row-group-size",
      order = 11,
      paramLabel = "SIZE",
      converter = ByteSize.class,
      description = "Size of merged row groups. Default: 128MiB.")
  private @Nullable Long rowGroupSize;

  @Option(
      names = "--copy-row-groups-over",
      order = 12,
      paramLabel = "SIZE",
      converter = ByteSize.class,
      description =
          "Keep row groups of this size or more whole; 0 concatenates without merging. Default: half the row-group size.")
  private @Nullable Long copyRowGroupsOver;

  @Option(
      names = "--codec",
      order = 13,
      paramLabel = "NAME[:LEVEL]",
      converter = CodecName.class,
      description =
          "zstd, snappy, gzip, lz4, brotli or uncompressed, as in zstd:9. Default: the inputs' main codec.")
  private @Nullable Compression compression;

  @Option(
      names = "--writer-version",
      order = 14,
      paramLabel = "v1|v2",
      description = "Parquet's page format and encodings. Default: copied pages keep theirs.")
  private @Nullable WriterVersion writerVersion;

  @Option(
      names = "--encoding",
      order = 15,
      paramLabel = "smallest",
      description = "Try each encoding that Spark reads, and keep the smallest for each column.")
  private @Nullable EncodingChoice encoding;

  @Option(
      names = "--allow-encoding",
      order = 16,
      paramLabel = "NAME",
      description =
          "Let --encoding smallest also try byte_stream_split, which Spark's vectorized reader lacks.")
  private @Nullable ExtraEncoding allowedEncoding;

  @Mixin private final EngineArguments resources = new EngineArguments();

  @Mixin final SortOptions sort = new SortOptions();

  private enum EncodingChoice {
    SMALLEST
  }

  private enum ExtraEncoding {
    BYTE_STREAM_SPLIT
  }

  /** Reads {@code NAME[:LEVEL]}. */
  static final class CodecName implements ITypeConverter<Compression> {
    @Override
    public Compression convert(String text) {
      try {
        return Compression.parse(text);
      } catch (IllegalArgumentException e) {
        throw new TypeConversionException(e.getMessage());
      }
    }
  }

  /** Sets only what the user typed, so that other defaults can show through. */
  WriteOptions.Builder applyTo(WriteOptions.Builder options) {
    if (targetFileSize != null) {
      options.targetFileSize(atLeast(1, targetFileSize, "--target-file-size"));
    }
    if (rowGroupSize != null) {
      options.rowGroupSize(atLeast(1, rowGroupSize, "--row-group-size"));
    }
    if (copyRowGroupsOver != null) {
      options.copyRowGroupsOver(copyRowGroupsOver);
    }
    if (compression != null) {
      options.compression(compression);
    }
    if (writerVersion != null) {
      options.writerVersion(writerVersion);
    }
    if (encoding != null) {
      options.smallestEncoding(
          allowedEncoding == null ? Set.of() : Set.of(Encoding.valueOf(allowedEncoding.name())));
    } else if (allowedEncoding != null) {
      throw new IllegalArgumentException(
          "--allow-encoding only widens the choice of --encoding smallest; add that option");
    }
    return options;
  }

  static long atLeast(long least, long size, String option) {
    if (size < least) {
      throw new IllegalArgumentException(
          option
              + " must be at least "
              + ByteSize.format(least)
              + "; a size without a unit, such as MB, is in bytes");
    }
    return size;
  }

  EngineOptions engine() {
    return resources.engine();
  }
}

package dev.dovetail.engine;

import dev.dovetail.format.meta.Compression;
import dev.dovetail.format.meta.Encoding;
import dev.dovetail.format.write.PageLimits;
import dev.dovetail.format.write.WriterVersion;
import java.io.Serializable;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How output files are laid out and encoded. Sizes are in stored bytes.
 *
 * @param copyRowGroupsOver row groups of this size or more are kept whole
 * @param compression null for the inputs' main codec
 * @param writerVersion null to let copied pages keep theirs
 * @param forbiddenEncodings value encodings that the output's readers refuse
 * @param smallestEncoding whether to try each encoding that Spark reads, and keep the smallest
 * @param extraEncodings further encodings for that trial
 */
public record WriteOptions(
    long targetFileSize,
    long rowGroupSize,
    long copyRowGroupsOver,
    @Nullable Compression compression,
    @Nullable WriterVersion writerVersion,
    PageLimits pageLimits,
    Set<Encoding> forbiddenEncodings,
    boolean smallestEncoding,
    Set<Encoding> extraEncodings)
    implements Serializable {

  public WriteOptions {
    if (targetFileSize <= 0 || rowGroupSize <= 0) {
      throw new IllegalArgumentException("the target file size and row-group size must be above 0");
    }
    if (copyRowGroupsOver < 0) {
      throw new IllegalArgumentException("the size from which row groups are copied is negative");
    }
    forbiddenEncodings = Set.copyOf(forbiddenEncodings);
    extraEncodings = Set.copyOf(extraEncodings);
  }

  public WriteOptions withCompression(Compression value) {
    return new WriteOptions(
        targetFileSize,
        rowGroupSize,
        copyRowGroupsOver,
        value,
        writerVersion,
        pageLimits,
        forbiddenEncodings,
        smallestEncoding,
        extraEncodings);
  }

  public WriteOptions withTargetFileSize(long bytes) {
    return new WriteOptions(
        bytes,
        rowGroupSize,
        copyRowGroupsOver,
        compression,
        writerVersion,
        pageLimits,
        forbiddenEncodings,
        smallestEncoding,
        extraEncodings);
  }

  public static Builder builder() {
    return new Builder();
  }

  public static WriteOptions defaults() {
    return builder().build();
  }

  /** Collects options. A table fills in those that were left unset from its own properties. */
  public static final class Builder {
    private long targetFileSize = 512L << 20;
    private long rowGroupSize = 128L << 20;
    private @Nullable Long copyRowGroupsOver;
    private @Nullable Compression compression;
    private @Nullable WriterVersion writerVersion;
    private PageLimits pageLimits = PageLimits.DEFAULT;
    private Set<Encoding> forbiddenEncodings = Set.of();
    private boolean smallestEncoding;
    private Set<Encoding> extraEncodings = Set.of();

    private Builder() {}

    public Builder targetFileSize(long bytes) {
      targetFileSize = bytes;
      return this;
    }

    public Builder rowGroupSize(long bytes) {
      rowGroupSize = bytes;
      return this;
    }

    /** By default half the row-group size; 0 concatenates row groups without merging any. */
    public Builder copyRowGroupsOver(long bytes) {
      copyRowGroupsOver = bytes;
      return this;
    }

    public Builder compression(Compression value) {
      compression = value;
      return this;
    }

    public Builder writerVersion(WriterVersion value) {
      writerVersion = value;
      return this;
    }

    public Builder pageLimits(PageLimits value) {
      pageLimits = value;
      return this;
    }

    public Builder forbiddenEncodings(Set<Encoding> encodings) {
      forbiddenEncodings = encodings;
      return this;
    }

    /** Tries each encoding that Spark reads, and any given here, and keeps the smallest. */
    public Builder smallestEncoding(Set<Encoding> extra) {
      smallestEncoding = true;
      extraEncodings = extra;
      return this;
    }

    public WriteOptions build() {
      long copyOver =
          copyRowGroupsOver != null
              ? copyRowGroupsOver
              : Math.min(rowGroupSize, targetFileSize) / 2;
      return new WriteOptions(
          targetFileSize,
          rowGroupSize,
          copyOver,
          compression,
          writerVersion,
          pageLimits,
          forbiddenEncodings,
          smallestEncoding,
          extraEncodings);
    }
  }
}

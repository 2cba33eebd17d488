package dev.dovetail.format.meta;

import java.util.Locale;

/** Parquet's compression codecs. */
public enum Codec {
  UNCOMPRESSED,
  SNAPPY,
  GZIP,
  LZO,
  BROTLI,
  LZ4,
  ZSTD,
  LZ4_RAW;

  /** This codec, or its nearest relative where common readers refuse it. */
  public Codec writable() {
    return this == LZ4 || this == LZO ? LZ4_RAW : this;
  }

  /** The name as users type it. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}

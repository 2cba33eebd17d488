package dev.dovetail.format;

/** Sizes beyond which an input is refused. Each is far above what real writers produce. */
public final class Limits {
  public static final int FOOTER_BYTES = 256 << 20;
  public static final int PAGE_HEADER_BYTES = 16 << 20;

  /** Of one page, stored or decompressed, and of its decoded values. */
  public static final int PAGE_BYTES = 1536 << 20;

  /** Of an output chunk's values or decoded bytes, since readers overflow at 2^31. */
  public static final int DECODED_CHUNK = 1_900_000_000;

  public static final int PAGE_VALUES = 1 << 28;
  public static final int NESTING_DEPTH = 200;

  private Limits() {}
}

package dev.dovetail.format.meta;

import java.io.Serializable;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A codec to write with. Without a level, pages that already use the codec are copied and new pages
 * get its default level. With one, every page is compressed at that level.
 */
public record Compression(Codec codec, @Nullable Integer level) implements Serializable {
  /** The footer key that records an explicit level, which Parquet itself does not store. */
  public static final String FOOTER_KEY = "dovetail.compression";

  public Compression {
    if (codec.writable() != codec) {
      throw new IllegalArgumentException(
          "common readers refuse " + codec.label() + "; use " + codec.writable().label());
    }
    if (level != null) {
      switch (codec) {
        case ZSTD -> requireLevel(codec, level, -131072, 22);
        case GZIP -> requireLevel(codec, level, 0, 9);
        case BROTLI -> requireLevel(codec, level, 0, 11);
        case LZ4_RAW -> requireLevel(codec, level, 0, 12);
        default -> throw new IllegalArgumentException(codec.label() + " has no levels");
      }
    }
  }

  private static void requireLevel(Codec codec, int level, int least, int most) {
    if (level < least || level > most) {
      throw new IllegalArgumentException(
          codec.label() + " has levels " + least + " to " + most + ", not " + level);
    }
  }

  public static Compression of(Codec codec) {
    return new Compression(codec.writable(), null);
  }

  /** Reads {@code NAME} or {@code NAME:LEVEL}, in any case. */
  public static Compression parse(String text) {
    String[] parts = text.strip().toLowerCase(Locale.ROOT).split(":", 2);
    Codec codec =
        switch (parts[0]) {
          case "none", "uncompressed" -> Codec.UNCOMPRESSED;
          case "snappy" -> Codec.SNAPPY;
          case "gzip" -> Codec.GZIP;
          case "brotli" -> Codec.BROTLI;
          case "zstd" -> Codec.ZSTD;
          case "lz4", "lz4_raw", "lz4raw" -> Codec.LZ4_RAW;
          default ->
              throw new IllegalArgumentException(
                  "cannot write the codec '"
                      + parts[0]
                      + "'; use zstd, snappy, gzip, lz4, brotli or uncompressed");
        };
    if (parts.length == 2 && !parts[1].matches("-?\\d{1,6}")) {
      throw new IllegalArgumentException("the level '" + parts[1] + "' is not a whole number");
    }
    return new Compression(codec, parts.length == 2 ? Integer.valueOf(parts[1]) : null);
  }

  /** The value of {@link #FOOTER_KEY} in a file written this way, or null if it gets none. */
  public @Nullable String marker() {
    return level == null ? null : "version=1 codec=" + codec.label() + " level=" + level;
  }

  /** Whether pages stored with {@code stored}, in a file with this footer, can stay as they are. */
  public boolean isMetBy(Codec stored, Footer footer) {
    return stored == codec
        && (level == null || Objects.equals(marker(), footer.keyValues().get(FOOTER_KEY)));
  }

  @Override
  public String toString() {
    return level == null ? codec.label() : codec.label() + ":" + level;
  }
}

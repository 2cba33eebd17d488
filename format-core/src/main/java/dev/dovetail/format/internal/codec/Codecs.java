package dev.dovetail.format.internal.codec;

import dev.dovetail.format.InvalidParquetException;
import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.Bytes;
import dev.dovetail.format.meta.Codec;
import dev.dovetail.format.meta.Compression;
import java.io.IOException;
import java.io.InputStream;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Compresses and decompresses pages, for one thread. Closing it frees native memory. */
public final class Codecs implements AutoCloseable {
  private static final int PLAUSIBLE_RATIO = 256;
  private static final int HARMLESS_SIZE = 8 << 20;

  private final Map<Codec, BlockCodec> loaded = new EnumMap<>(Codec.class);

  /** Appends the compressed form of {@code in}. */
  public void compress(Compression compression, Bytes in, ByteBuilder out) throws IOException {
    if (compression.codec() == Codec.UNCOMPRESSED) {
      out.add(in);
    } else {
      load(compression.codec()).compress(in, compression.level(), out);
    }
  }

  /**
   * Starts the compressed form of {@code prefix} followed by the {@code size} bytes that {@code
   * block} holds, without decompressing those.
   *
   * @return the end of the block, which completes it; null if that cannot be done
   */
  public @Nullable Bytes prepend(
      Codec codec, Bytes prefix, Bytes block, int size, ByteBuilder out) {
    if (codec != Codec.UNCOMPRESSED && prefix.length() > 0) {
      return load(codec).prepend(prefix, block, size, out);
    }
    out.add(prefix);
    return block;
  }

  /** Appends the decompressed form of {@code in}, which must have the given size. */
  public void decompress(Codec codec, Bytes in, int size, ByteBuilder out)
      throws InvalidParquetException {
    if (codec == Codec.UNCOMPRESSED) {
      requireSize(codec, in.length(), size);
      out.add(in);
    } else if (size > 0) {
      BlockCodec block = load(codec);
      try {
        if (size > HARMLESS_SIZE && size / PLAUSIBLE_RATIO > in.length()) {
          requireSize(codec, measure(block, in, size), size);
        }
        requireSize(codec, block.decompress(in, out.reserve(size), out.size(), size), size);
      } catch (InvalidParquetException e) {
        throw e;
      } catch (IOException | RuntimeException e) {
        throw new InvalidParquetException("a page is not valid " + codec.label() + " data", e);
      }
      out.resize(out.size() + size);
    }
  }

  /** Counts what a page really holds, so that a damaged size does not become an allocation. */
  private static long measure(BlockCodec codec, Bytes in, int claimed) throws IOException {
    try (InputStream stream = codec.stream(in)) {
      byte[] discarded = new byte[64 << 10];
      long total = 0;
      for (int read; stream != null && total <= claimed && (read = stream.read(discarded)) >= 0; ) {
        total += read;
      }
      return total;
    }
  }

  private static void requireSize(Codec codec, long found, int claimed)
      throws InvalidParquetException {
    if (found != claimed) {
      throw new InvalidParquetException(
          "a page ("
              + codec.label()
              + ") does not hold the "
              + claimed
              + " bytes that its header says");
    }
  }

  private BlockCodec load(Codec codec) {
    BlockCodec block = loaded.get(codec);
    if (block == null) {
      block =
          switch (codec) {
            case SNAPPY -> new SnappyCodec();
            case ZSTD -> new ZstdCodec();
            case GZIP -> new GzipCodec();
            case BROTLI -> new BrotliCodec();
            case LZ4_RAW -> new Lz4Codec();
            case LZ4 -> HadoopCodec.lz4();
            case LZO -> HadoopCodec.lzo();
            case UNCOMPRESSED -> throw new IllegalArgumentException("not a codec");
          };
      loaded.put(codec, block);
    }
    return block;
  }

  @Override
  public void close() {
    for (BlockCodec codec : loaded.values()) {
      codec.close();
    }
    loaded.clear();
  }
}

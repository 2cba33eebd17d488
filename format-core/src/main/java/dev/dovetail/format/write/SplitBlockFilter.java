package dev.dovetail.format.write;

import dev.dovetail.format.InvalidParquetException;
import dev.dovetail.format.internal.thrift.BloomFilterHeaders;
import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.Bytes;
import dev.dovetail.format.io.LittleEndian;
import dev.dovetail.format.write.ColumnOptions.BloomFilterOptions;
import net.jpountz.xxhash.XXHashFactory;

/**
 * Parquet's split-block bloom filter. It starts large enough for any count, and is folded to fit.
 */
public final class SplitBlockFilter {
  private static final int[] SALTS = {
    0x47b6137b, 0x44974d91, 0x8824ad5b, 0xa2b7289d, 0x705495c7, 0x2df1424b, 0x9efc4947, 0x5c6bfb31
  };
  private static final int WORDS = 8;
  private static final int BLOCK_BYTES = 32;
  private static final int MOST_BYTES = 128 << 20;

  private final double falsePositiveRate;
  private final int[] words;
  private final int leastBlocks;
  private int blocks;

  SplitBlockFilter(long mostDistinct, BloomFilterOptions options) {
    falsePositiveRate = options.falsePositiveRate();

    // Blocks fill unevenly, which the formula leaves out.
    long roomy = bytesFor(mostDistinct * 1.2, falsePositiveRate);
    leastBlocks = leastBytes(options) / BLOCK_BYTES;
    blocks = Math.max(leastBlocks, (int) Math.min(roomy, mostBytes(options)) / BLOCK_BYTES);
    words = new int[blocks * WORDS];
  }

  /** Arrow refuses all sizes but powers of two. */
  private static long bytesFor(double distinct, double falsePositiveRate) {
    double bytes = -distinct / Math.log(1 - Math.pow(falsePositiveRate, 1.0 / WORDS));
    return Long.highestOneBit((long) Math.min(bytes, MOST_BYTES) | BLOCK_BYTES) << 1;
  }

  private static int mostBytes(BloomFilterOptions options) {
    return Integer.highestOneBit(Math.min(MOST_BYTES, Math.max(BLOCK_BYTES, options.maxBytes())));
  }

  private static int leastBytes(BloomFilterOptions options) {
    return options.leastDistinct() <= 0
        ? BLOCK_BYTES
        : (int)
            Math.min(
                mostBytes(options),
                bytesFor((double) options.leastDistinct(), options.falsePositiveRate()));
  }

  /** Whether a stored filter, with its header, has a size that these options allow. */
  static boolean fits(byte[] stored, BloomFilterOptions options) throws InvalidParquetException {
    int bytes = BloomFilterHeaders.read(new Bytes(stored, 0, stored.length)).bitsetBytes();
    return bytes >= leastBytes(options) && bytes <= Math.max(BLOCK_BYTES, options.maxBytes());
  }

  void insert(long hash) {
    int first = firstWord(hash, blocks);
    for (int i = 0; i < WORDS; i++) {
      words[first + i] |= bit(hash, i);
    }
  }

  /** Whether a stored filter, with its header, may hold the value that has these plain bytes. */
  public static boolean mayHold(byte[] stored, byte[] plain) throws InvalidParquetException {
    BloomFilterHeaders.Parsed header = BloomFilterHeaders.read(new Bytes(stored, 0, stored.length));
    long hash = XXHashFactory.safeInstance().hash64().hash(plain, 0, plain.length, 0);
    int first = firstWord(hash, header.bitsetBytes() / BLOCK_BYTES);
    for (int i = 0; i < WORDS; i++) {
      int word = LittleEndian.getInt(stored, header.length() + (first + i) * Integer.BYTES);
      if ((word & bit(hash, i)) == 0) {
        return false;
      }
    }
    return true;
  }

  private static int firstWord(long hash, int blocks) {
    return (int) (((hash >>> 32) * blocks) >>> 32) * WORDS;
  }

  private static int bit(long hash, int word) {
    return 1 << (((int) hash * SALTS[word]) >>> 27);
  }

  byte[] shrinkAndSerialize() {
    while (blocks > leastBlocks && rateIfFolded() <= falsePositiveRate) {
      blocks /= 2;
      for (int i = 0; i < blocks * WORDS; i++) {
        words[i] = folded(i);
      }
    }
    ByteBuilder out = new ByteBuilder();
    BloomFilterHeaders.write(blocks * BLOCK_BYTES, out);
    for (int i = 0; i < blocks * WORDS; i++) {
      out.addInt(words[i]);
    }
    return out.view().copy();
  }

  /** A hash picks its block by multiplication, so at half the size neighbours fall together. */
  private int folded(int word) {
    int first = word / WORDS * 2 * WORDS + word % WORDS;
    return words[first] | words[first + WORDS];
  }

  private double rateIfFolded() {
    int half = blocks / 2;
    double sum = 0;
    for (int block = 0; block < half; block++) {
      double rate = 1;
      for (int i = 0; i < WORDS; i++) {
        rate *= Integer.bitCount(folded(block * WORDS + i)) / (double) Integer.SIZE;
      }
      sum += rate;
    }
    return sum / half;
  }
}

package dev.dovetail.format.internal.encoding;

import dev.dovetail.format.InvalidParquetException;
import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.Bytes;
import dev.dovetail.format.io.LittleEndian;
import java.util.Arrays;

/** The hybrid of run-length encoding and bit packing, used for levels, ids and booleans. */
public final class Hybrid {
  /** Some readers unpack a whole run at once, so ours are no longer than parquet-java's. */
  private static final int MAX_GROUPS = 63;

  private Hybrid() {}

  /** Decodes {@code count} values into an array from {@link IntArrays}. */
  public static void decode(Bytes in, int width, int count, int[] out)
      throws InvalidParquetException {
    int at = 0;
    for (HybridRuns runs = new HybridRuns(in, width, count); runs.next(); at += runs.length) {
      if (runs.packed) {
        BitPacking.unpack(runs.array, runs.position, width, runs.groups(), out, at);
      } else {
        Arrays.fill(out, at, at + runs.length, runs.value);
      }
    }
  }

  /** Whether the first {@code count} values are one run of {@code value}. */
  public static boolean isOneRun(Bytes in, int width, int count, int value)
      throws InvalidParquetException {
    HybridRuns runs = new HybridRuns(in, width, count);
    return runs.next() && !runs.packed && runs.length == count && runs.value == value;
  }

  /** Counts the ones among values of one bit, without unpacking them. */
  public static int countOnes(Bytes in, int count) throws InvalidParquetException {
    int ones = 0;
    for (HybridRuns runs = new HybridRuns(in, 1, count); runs.next(); ) {
      if (runs.packed) {
        int at = runs.position;
        int left = runs.length;
        for (; left >= Long.SIZE; left -= Long.SIZE, at += 8) {
          ones += Long.bitCount(LittleEndian.getLong(runs.array, at));
        }
        ones += Long.bitCount(LittleEndian.getLong(runs.array, at) & ((1L << left) - 1));
      } else if (runs.value >>> 1 == 0) {
        ones += runs.value * runs.length;
      } else {
        throw new InvalidParquetException("a page has a level above its column's maximum");
      }
    }
    return ones;
  }

  /**
   * Encodes the start of an array from {@link IntArrays}, whose next seven places it overwrites.
   */
  public static void encode(int[] values, int count, int width, ByteBuilder out) {
    if (width == 1) {
      encodeBits(values, count, out);
    } else {
      encodeSmallest(values, count, width, out);
    }
  }

  /** The same, with runs only where they save bytes. */
  public static void encodeSmallest(int[] values, int count, int width, ByteBuilder out) {
    Arrays.fill(values, count, count + 7, 0);
    // A run costs its header, its value and a new header for the packed values after it.
    int shortestRun = 8 * (2 + ((width + 7) >>> 3)) / width + 1;
    int packedFrom = 0;
    int at = 0;
    while (at + shortestRun <= count) {
      int value = values[at];
      int end = at + 1;
      if (values[at + shortestRun - 1] == value) {
        while (end < count && values[end] == value) {
          end++;
        }
      }
      if (end - at >= shortestRun) {
        addPacked(values, packedFrom, (at - packedFrom) >>> 3, width, out);
        addRun(value, end - at, width, out);
        at = end;
        packedFrom = end;
      } else {
        at += 8;
      }
    }
    addPacked(values, packedFrom, (count - packedFrom + 7) >>> 3, width, out);
  }

  /**
   * Packs all values first, so that runs can be looked for a byte at a time. Even eight make a run,
   * as in parquet-java: Spark reads the values under a run of levels in bulk, and others singly.
   */
  private static void encodeBits(int[] values, int count, ByteBuilder out) {
    Arrays.fill(values, count, count + 7, 0);
    int groups = (count + 7) >>> 3;
    byte[] bits = new byte[groups + ByteBuilder.SLACK];
    for (int group = 0, i = 0; group < groups; group++, i += 8) {
      bits[group] =
          (byte)
              (values[i]
                  | values[i + 1] << 1
                  | values[i + 2] << 2
                  | values[i + 3] << 3
                  | values[i + 4] << 4
                  | values[i + 5] << 5
                  | values[i + 6] << 6
                  | values[i + 7] << 7);
    }
    int whole = count >>> 3;
    for (int at = 0, end; at < groups; at = end) {
      end = at + 1;
      if (at < whole && isUniform(bits[at])) {
        while (end < whole && bits[end] == bits[at]) {
          end++;
        }
        addRun(bits[at] & 1, (end - at) * 8, 1, out);
      } else {
        int limit = Math.min(groups, at + MAX_GROUPS);
        byte[] array = out.reserve(1 + MAX_GROUPS);
        int header = out.size();
        array[header + 1] = bits[at];
        for (; end < limit && !isUniform(bits[end]); end++) {
          array[header + 1 + end - at] = bits[end];
        }
        array[header] = (byte) ((end - at) << 1 | 1);
        out.resize(header + 1 + end - at);
      }
    }
  }

  private static boolean isUniform(byte eight) {
    return eight == eight >> 7;
  }

  public static void addRun(int value, int length, int width, ByteBuilder out) {
    out.addVarint((long) length << 1);
    LittleEndian.putInt(out.reserve(4), out.size(), value);
    out.resize(out.size() + ((width + 7) >>> 3));
  }

  private static void addPacked(int[] values, int from, int groups, int width, ByteBuilder out) {
    for (int done = 0; done < groups; done += MAX_GROUPS) {
      int now = Math.min(MAX_GROUPS, groups - done);
      byte[] array = out.reserve(1 + now * width);
      int at = out.size();
      array[at] = (byte) ((now << 1) | 1);
      BitPacking.pack(values, from + done * 8, width, now, array, at + 1);
      out.resize(at + 1 + now * width);
    }
  }

  /**
   * Encodes {@code map[id]} for each of {@code count} ids, run by run, with no array of them all.
   */
  public static void remap(Bytes in, int width, int count, int[] map, int newWidth, ByteBuilder out)
      throws InvalidParquetException {
    int[] ids = new int[MAX_GROUPS * 8];
    for (HybridRuns runs = new HybridRuns(in, width, count); runs.next(); ) {
      if (runs.packed) {
        for (int done = 0; done < runs.length; done += ids.length) {
          int now = Math.min(ids.length, runs.length - done);
          int groups = (now + 7) >>> 3;
          BitPacking.unpack(
              runs.array, runs.position + (done >>> 3) * width, width, groups, ids, 0);
          for (int i = 0; i < now; i++) {
            ids[i] = lookUp(map, ids[i]);
          }
          // Padding need not be a valid id.
          for (int i = now; i < groups * 8; i++) {
            ids[i] = 0;
          }
          addPacked(ids, 0, groups, newWidth, out);
        }
      } else if (runs.length > 0) {
        addRun(lookUp(map, runs.value), runs.length, newWidth, out);
      }
    }
  }

  private static int lookUp(int[] map, int id) throws InvalidParquetException {
    if (id < 0 || id >= map.length) {
      throw unknownId();
    }
    return map[id];
  }

  public static InvalidParquetException unknownId() {
    return new InvalidParquetException("a page has an id that its dictionary lacks");
  }
}

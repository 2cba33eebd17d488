package dev.dovetail.format.internal.encoding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.format.InvalidParquetException;
import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.Bytes;
import dev.dovetail.format.io.LittleEndian;
import dev.dovetail.format.values.IntArrays;
import dev.dovetail.format.values.Values;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesReader;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesWriterForLong;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridDecoder;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;

/** Holds the kernels against parquet-java's at widths and lengths that whole files seldom reach. */
class EncodingsTest {
  @Property(tries = 600, seed = "1")
  void hybridRunsOfAnyWidthReadAsParquetJavaWroteThem(
      @ForAll @IntRange(min = 0, max = 32) int width, @ForAll long seed) throws IOException {
    int[] values = runs(width, seed);
    int[] decoded = IntArrays.grow(new int[0], values.length);
    Hybrid.decode(theirHybrid(values, width), width, values.length, decoded);
    assertThat(Arrays.copyOf(decoded, values.length)).isEqualTo(values);
  }

  @Example
  void eightEqualLevelsAreARun() {
    int[] levels = IntArrays.grow(new int[0], 27);
    Arrays.fill(levels, 0, 27, 1);
    levels[9] = 0;
    ByteBuilder out = new ByteBuilder();

    Hybrid.encode(levels, 27, 1, out);

    assertThat(out.view().copy()).containsExactly(8 << 1, 1, 3, 0b11111101, 8 << 1, 1, 3, 0b111);
  }

  @Property(tries = 600, seed = "2")
  void parquetJavaReadsOurHybridRunsOfAnyWidth(
      @ForAll @IntRange(min = 1, max = 31) int width, @ForAll long seed) throws IOException {
    int[] values = runs(width, seed);
    ByteBuilder out = new ByteBuilder();
    Hybrid.encode(IntArrays.grow(values, values.length), values.length, width, out);
    assertThat(readByThem(out, width, values.length)).isEqualTo(values);
    Hybrid.encodeSmallest(IntArrays.grow(values, values.length), values.length, width, out.clear());
    assertThat(readByThem(out, width, values.length)).isEqualTo(values);
  }

  @Property(tries = 400, seed = "3")
  void remappingChangesEveryIdAndNothingElse(
      @ForAll @IntRange(min = 0, max = 12) int width,
      @ForAll @IntRange(min = 1, max = 31) int newWidth,
      @ForAll long seed)
      throws IOException {
    int[] ids = runs(width, seed);
    int[] map = new Random(seed).ints(1 << width).map(id -> id >>> (32 - newWidth)).toArray();
    ByteBuilder out = new ByteBuilder();
    Hybrid.remap(theirHybrid(ids, width), width, ids.length, map, newWidth, out);
    assertThat(readByThem(out, newWidth, ids.length))
        .isEqualTo(Arrays.stream(ids).map(id -> map[id]).toArray());
  }

  @Property(tries = 200, seed = "4")
  void onesAreCountedWithoutThePadding(@ForAll long seed) throws IOException {
    int[] bits = runs(1, seed);
    int count = bits.length * 2 / 3;
    assertThat(Hybrid.countOnes(theirHybrid(bits, 1), count))
        .isEqualTo(Arrays.stream(bits, 0, count).sum());
  }

  @Example
  void anIdBeyondTheDictionaryIsRefusedButPaddingIsNot() throws IOException {
    ByteBuilder page = new ByteBuilder();
    page.add(Bytes.of(new byte[] {3, (byte) 0b11_11_01_00, -1}));
    ByteBuilder out = new ByteBuilder();
    Hybrid.remap(page.view(), 2, 2, new int[] {5, 6}, 3, out);
    assertThat(readByThem(out, 3, 2)).containsExactly(5, 6);
    assertThatThrownBy(() -> Hybrid.remap(page.view(), 2, 3, new int[] {5, 6}, 3, out))
        .isInstanceOf(InvalidParquetException.class);
  }

  @Property(tries = 400, seed = "5")
  void deltasOfAnyWidthAgreeWithParquetJavaBothWays(
      @ForAll @IntRange(min = 1, max = 64) int bits, @ForAll long seed) throws IOException {
    Random random = new Random(seed);
    long[] values = random.longs(1 + random.nextInt(400)).map(value -> value >> -bits).toArray();
    try (var writer =
        new DeltaBinaryPackingValuesWriterForLong(
            64, 1 << 20, HeapByteBufferAllocator.getInstance())) {
      Arrays.stream(values).forEach(writer::writeLong);
      Values decoded = new Values().reset(8);
      Delta.decode(new ByteCursor(withSlack(writer.getBytes())), values.length, decoded);
      assertThat(decoded.plain().copy()).isEqualTo(integers(values, 8).plain().copy());
    }
    ByteBuilder out = new ByteBuilder();
    Delta.encode(integers(values, 8), out);
    DeltaBinaryPackingValuesReader reader = new DeltaBinaryPackingValuesReader();
    reader.initFromPage(
        values.length, ByteBufferInputStream.wrap(ByteBuffer.wrap(out.view().copy())));
    assertThat(Arrays.stream(values).map(value -> reader.readLong()).toArray()).isEqualTo(values);
  }

  /** The values spread out as they go, so the builder has to grow its table and then change it. */
  @Property(tries = 150, seed = "6")
  void idsFollowFirstAppearanceHoweverIntegersAreSpread(@ForAll long seed) {
    Random random = new Random(seed);
    DictionaryBuilder builder = new DictionaryBuilder();
    for (int chunk = 0; chunk < 4; chunk++) {
      int width = random.nextBoolean() ? 4 : 8;
      long centre =
          List.of(0L, (long) Integer.MAX_VALUE, Long.MAX_VALUE, random.nextLong())
              .get(random.nextInt(4));
      builder.reset(width);
      Map<Long, Integer> expected = new LinkedHashMap<>();
      for (int bits = 1; bits < 40; bits += 1 + random.nextInt(12)) {
        int shift = -bits;
        long[] values =
            random
                .longs(random.nextInt(3000))
                .map(value -> centre + (value >> shift))
                .map(value -> width == 4 ? (int) value : value)
                .toArray();
        int[] ids = new int[values.length];
        builder.intern(integers(values, width), 0, values.length, ids, 0);
        assertThat(ids)
            .isEqualTo(
                Arrays.stream(values)
                    .mapToInt(value -> expected.computeIfAbsent(value, added -> expected.size()))
                    .toArray());
      }
      assertThat(builder.entries().plain().copy())
          .isEqualTo(
              integers(expected.keySet().stream().mapToLong(value -> value).toArray(), width)
                  .plain()
                  .copy());
      builder.close(random.nextInt(expected.size() + 1));
    }
  }

  private static Values integers(long[] numbers, int width) {
    Values values = new Values().reset(width);
    byte[] array = values.extend(numbers.length);
    for (int i = 0; i < numbers.length; i++) {
      LittleEndian.putLong(array, i * width, numbers[i]);
    }
    return values;
  }

  private static int[] runs(int width, long seed) {
    Random random = new Random(seed);
    int[] values = new int[random.nextInt(2000)];
    int longestRun = 1 << random.nextInt(8);
    for (int at = 0; at < values.length; ) {
      int end = Math.min(values.length, at + 1 + random.nextInt(longestRun));
      Arrays.fill(values, at, end, (int) (random.nextLong() & ((1L << width) - 1)));
      at = end;
    }
    return values;
  }

  private static Bytes theirHybrid(int[] values, int width) throws IOException {
    try (var encoder =
        new RunLengthBitPackingHybridEncoder(
            width, 64, 1 << 20, HeapByteBufferAllocator.getInstance())) {
      for (int value : values) {
        encoder.writeInt(value);
      }
      return withSlack(encoder.toBytes());
    }
  }

  private static Bytes withSlack(org.apache.parquet.bytes.BytesInput input) throws IOException {
    ByteBuilder bytes = new ByteBuilder();
    bytes.add(Bytes.of(input.toInputStream().readAllBytes()));
    return bytes.view();
  }

  private static int[] readByThem(ByteBuilder encoded, int width, int count) throws IOException {
    var decoder =
        new RunLengthBitPackingHybridDecoder(
            width, new ByteArrayInputStream(encoded.view().copy()));
    int[] values = new int[count];
    for (int i = 0; i < count; i++) {
      values[i] = decoder.readInt();
    }
    return values;
  }
}

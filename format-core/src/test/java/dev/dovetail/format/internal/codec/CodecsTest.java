package dev.dovetail.format.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdOutputStream;
import dev.dovetail.format.InvalidParquetException;
import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.Bytes;
import dev.dovetail.format.meta.Codec;
import dev.dovetail.format.meta.Compression;
import io.airlift.compress.Compressor;
import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.lzo.LzoCompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.airlift.compress.zstd.ZstdDecompressor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.xerial.snappy.Snappy;

class CodecsTest {
  private static final byte[] PAGE =
      "a page of some length, ".repeat(300).getBytes(StandardCharsets.UTF_8);

  @ParameterizedTest
  @EnumSource(names = {"LZO", "LZ4"})
  void hadoopBlocksOfSeveralChunksAreRead(Codec codec) throws IOException {
    Compressor compressor = codec == Codec.LZO ? new LzoCompressor() : new Lz4Compressor();
    ByteBuffer framed = ByteBuffer.allocate(2 * PAGE.length);
    framed.putInt(3000);
    addChunk(compressor, 0, 1000, framed);
    addChunk(compressor, 1000, 3000, framed);
    framed.putInt(PAGE.length - 3000);
    addChunk(compressor, 3000, PAGE.length, framed);
    ByteBuilder out = new ByteBuilder();
    try (Codecs codecs = new Codecs()) {
      codecs.decompress(codec, new Bytes(framed.array(), 0, framed.position()), PAGE.length, out);
    }
    assertThat(out.view().copy()).isEqualTo(PAGE);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 60, 61, 256, 257, 65_536, 65_537, 131_072})
  void bytesPutInFrontOfABlockAreReadByAnotherDecoder(int count) throws IOException {
    byte[] prefix = new byte[count];
    new Random(count).nextBytes(prefix);
    for (int repeats : new int[] {1, 100}) {
      byte[] page =
          new String(PAGE, StandardCharsets.UTF_8).repeat(repeats).getBytes(StandardCharsets.UTF_8);
      byte[] expected = ByteBuffer.allocate(count + page.length).put(prefix).put(page).array();
      assertThat(
              decode(
                  new SnappyDecompressor(),
                  prepend(Codec.SNAPPY, prefix, Snappy.compress(page), page.length),
                  expected.length))
          .isEqualTo(expected);
      for (byte[] frame : List.of(Zstd.compress(page), streamed(page, false))) {
        assertThat(
                decode(
                    new ZstdDecompressor(),
                    prepend(Codec.ZSTD, prefix, frame, page.length),
                    expected.length))
            .isEqualTo(expected);
      }
    }
  }

  @Test
  void nothingIsPutInFrontOfABlockThatIsNotWhatItSeems() throws IOException {
    byte[] prefix = {1};
    byte[] frame = Zstd.compress(PAGE);
    byte[] twoFrames = ByteBuffer.allocate(2 * frame.length).put(frame).put(frame).array();

    assertThat(prepend(Codec.SNAPPY, prefix, Snappy.compress(PAGE), PAGE.length + 1)).isNull();
    assertThat(prepend(Codec.ZSTD, prefix, frame, PAGE.length + 1)).isNull();
    assertThat(prepend(Codec.ZSTD, prefix, twoFrames, PAGE.length)).isNull();
    assertThat(prepend(Codec.ZSTD, prefix, streamed(PAGE, true), PAGE.length)).isNull();
    assertThat(prepend(Codec.ZSTD, new byte[131_073], frame, PAGE.length)).isNull();
    for (int length = 0; length < frame.length; length++) {
      assertThat(prepend(Codec.ZSTD, prefix, Arrays.copyOf(frame, length), PAGE.length)).isNull();
    }
  }

  private static byte[] prepend(Codec codec, byte[] prefix, byte[] block, int size) {
    ByteBuilder out = new ByteBuilder();
    try (Codecs codecs = new Codecs()) {
      Bytes rest = codecs.prepend(codec, Bytes.of(prefix), Bytes.of(block), size, out);
      if (rest == null) {
        return null;
      }
      out.add(rest);
    }
    return out.view().copy();
  }

  /** A frame that does not state its size, as parquet-java writes them. */
  private static byte[] streamed(byte[] page, boolean withChecksum) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZstdOutputStream out = new ZstdOutputStream(bytes).setChecksum(withChecksum)) {
      out.write(page);
    }
    return bytes.toByteArray();
  }

  private static byte[] decode(Decompressor decoder, byte[] block, int size) {
    byte[] out = new byte[size];
    return Arrays.copyOf(out, decoder.decompress(block, 0, block.length, out, 0, size));
  }

  private static void addChunk(Compressor compressor, int from, int to, ByteBuffer framed) {
    byte[] chunk = new byte[compressor.maxCompressedLength(to - from)];
    int length = compressor.compress(PAGE, from, to - from, chunk, 0, chunk.length);
    framed.putInt(length).put(chunk, 0, length);
  }

  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.EXCLUDE,
      names = {"LZO", "LZ4"})
  void aFalseSizeIsAnErrorAndNeverAnAllocation(Codec codec) throws IOException {
    ByteBuilder stored = new ByteBuilder();
    ByteBuilder out = new ByteBuilder();
    try (Codecs codecs = new Codecs()) {
      codecs.compress(Compression.of(codec), Bytes.of(PAGE), stored);
      for (int size : new int[] {PAGE.length - 1, PAGE.length + 1, 1 << 30}) {
        assertThatThrownBy(() -> codecs.decompress(codec, stored.view(), size, out))
            .isInstanceOf(InvalidParquetException.class);
      }
    }
    assertThat(out.array().length).isLessThan(2 * PAGE.length);
  }

  @ParameterizedTest
  @EnumSource(names = {"ZSTD", "GZIP", "BROTLI", "LZ4_RAW", "SNAPPY"})
  void aLargePageThatReallyCompressesThatWellIsRead(Codec codec) throws IOException {
    byte[] zeros = new byte[12 << 20];
    ByteBuilder stored = new ByteBuilder();
    ByteBuilder out = new ByteBuilder();
    try (Codecs codecs = new Codecs()) {
      codecs.compress(Compression.of(codec), Bytes.of(zeros), stored);
      codecs.decompress(codec, stored.view(), zeros.length, out);
    }
    assertThat(Arrays.mismatch(out.view().copy(), zeros)).isEqualTo(-1);
  }
}

package dev.dovetail.format.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.format.InvalidParquetException;
import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.Bytes;
import dev.dovetail.format.meta.Codec;
import dev.dovetail.format.meta.Compression;
import io.airlift.compress.Compressor;
import io.airlift.compress.lz4.Lz4Compressor;
import io.airlift.compress.lzo.LzoCompressor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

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

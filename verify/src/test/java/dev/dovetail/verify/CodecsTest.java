package dev.dovetail.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.engine.Verifier;
import dev.dovetail.format.io.LocalSourceFile;
import dev.dovetail.format.io.SourceFile;
import io.airlift.compress.hadoop.HadoopStreams;
import io.airlift.compress.lz4.Lz4HadoopStreams;
import io.airlift.compress.lzo.LzoHadoopStreams;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import net.jpountz.lz4.LZ4Factory;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CodecsTest {
  /** Several of Hadoop's 256 KiB frames. */
  private static final String TEXT = "dovetail ".repeat(100_000);

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"snappy", "gzip", "zstd", "brotli", "lz4_raw"})
  void readsWhatDuckDbCompresses(String codec) throws IOException {
    assertHoldsTheText(
        new Samples(folder)
            .query("packed", "select repeat('dovetail ', 100000) v", ", compression " + codec));
  }

  @Test
  void readsHadoopsFrames() throws IOException {
    assertHoldsTheText(
        written(CompressionCodecName.LZO, page -> framed(new LzoHadoopStreams(), page)));
    assertHoldsTheText(
        written(CompressionCodecName.LZ4, page -> framed(new Lz4HadoopStreams(), page)));
  }

  @Test
  void readsBareBlocksUnderTheOldLz4() throws IOException {
    assertHoldsTheText(
        written(CompressionCodecName.LZ4, LZ4Factory.safeInstance().fastCompressor()::compress));
  }

  private void assertHoldsTheText(LocalSourceFile packed) throws IOException {
    SourceFile plain =
        new Samples(folder).oneRow("plain", "required binary v (STRING);", row -> row.add(0, TEXT));
    assertThat(packed.length()).isLessThan(plain.length() / 10);
    new ParquetJavaVerifier(1).verify(List.of(plain), List.of(packed), Verifier.Changes.NONE);
    Files.delete(packed.path());
    Files.delete(folder.resolve("plain.parquet"));
  }

  private interface Packer {
    byte[] pack(byte[] page) throws IOException;
  }

  private static byte[] framed(HadoopStreams codec, byte[] page) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream stream = codec.createOutputStream(packed)) {
      stream.write(page);
    }
    return packed.toByteArray();
  }

  private LocalSourceFile written(CompressionCodecName codec, Packer packer) throws IOException {
    return new Samples(folder)
        .oneRow(
            "packed",
            "required binary v (STRING);",
            row -> row.add(0, TEXT),
            writer ->
                writer.withCompressionCodec(codec).withCodecFactory(new OneCodec(codec, packer)));
  }

  private record OneCodec(CompressionCodecName getCodecName, Packer packer)
      implements CompressionCodecFactory, CompressionCodecFactory.BytesInputCompressor {
    @Override
    public BytesInput compress(BytesInput page) throws IOException {
      return BytesInput.from(packer.pack(page.toInputStream().readAllBytes()));
    }

    @Override
    public BytesInputCompressor getCompressor(CompressionCodecName name) {
      return this;
    }

    @Override
    public BytesInputDecompressor getDecompressor(CompressionCodecName name) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void release() {}
  }
}

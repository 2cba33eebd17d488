package dev.dovetail.bench.micro;

import dev.dovetail.format.internal.codec.Codecs;
import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.Bytes;
import dev.dovetail.format.meta.Compression;
import dev.dovetail.format.schema.PhysicalType;
import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** Nanoseconds an uncompressed byte, for a page of plain prices. */
@OperationsPerInvocation(Kernel.PAGE * Integer.BYTES)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class CodecBenchmark extends Kernel {
  @Param({"snappy", "zstd:1", "zstd:3", "lz4", "gzip", "brotli:1"})
  public String codec;

  private final Codecs codecs = new Codecs();
  private Compression compression;
  private Bytes plain;
  private Bytes compressed;

  @Setup
  public void fill() throws IOException {
    compression = Compression.parse(codec);
    plain = values(PhysicalType.INT32, ids(200_000, 1)).plain();
    ByteBuilder page = new ByteBuilder();
    codecs.compress(compression, plain, page);
    compressed = page.view();
  }

  @TearDown
  public void close() {
    codecs.close();
  }

  @Benchmark
  public ByteBuilder compress() throws IOException {
    codecs.compress(compression, plain, out.clear());
    return out;
  }

  @Benchmark
  public ByteBuilder decompress() throws IOException {
    codecs.decompress(compression.codec(), compressed, plain.length(), out.clear());
    return out;
  }
}

package dev.dovetail.bench.micro;

import dev.dovetail.format.internal.encoding.BitPacking;
import org.apache.parquet.column.values.bitpacking.BytePacker;
import org.apache.parquet.column.values.bitpacking.Packer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** Nanoseconds a value, beside parquet-java's generated packers at their fastest: 32 at a time. */
@OperationsPerInvocation(Kernel.PAGE)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class BitPackingBenchmark extends Kernel {
  @Param({"1", "7", "13", "20"})
  public int width;

  private int[] values;
  private byte[] packed;
  private BytePacker packer;

  @Setup
  public void fill() {
    values = ids(1 << width, 1);
    packed = out.reserve(PAGE / 8L * width);
    packer = Packer.LITTLE_ENDIAN.newBytePacker(width);
    pack();
  }

  @Benchmark
  public byte[] pack() {
    BitPacking.pack(values, 0, width, PAGE / 8, packed, 0);
    return packed;
  }

  @Benchmark
  public int[] unpack() {
    BitPacking.unpack(packed, 0, width, PAGE / 8, values, 0);
    return values;
  }

  @Benchmark
  public byte[] packParquetJava() {
    for (int i = 0; i < PAGE; i += 32) {
      packer.pack32Values(values, i, packed, i / 8 * width);
    }
    return packed;
  }

  @Benchmark
  @SuppressWarnings("deprecation") // Its successor goes through a ByteBuffer.
  public int[] unpackParquetJava() {
    for (int i = 0; i < PAGE; i += 32) {
      packer.unpack32Values(packed, i / 8 * width, values, i);
    }
    return values;
  }
}

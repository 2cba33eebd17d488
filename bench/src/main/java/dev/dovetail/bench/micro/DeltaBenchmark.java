package dev.dovetail.bench.micro;

import dev.dovetail.format.internal.encoding.ValueDecoder;
import dev.dovetail.format.internal.encoding.ValueEncoder;
import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.Bytes;
import dev.dovetail.format.meta.Encoding;
import dev.dovetail.format.schema.PhysicalType;
import dev.dovetail.format.values.Values;
import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** Nanoseconds a value: DELTA_BINARY_PACKED for integers, DELTA_BYTE_ARRAY for strings. */
@OperationsPerInvocation(Kernel.PAGE)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class DeltaBenchmark extends Kernel {
  @Param({"INT32", "INT64", "BYTE_ARRAY"})
  public PhysicalType type;

  private final ValueEncoder encoder = new ValueEncoder();
  private final ValueDecoder decoder = new ValueDecoder();
  private final Values decoded = new Values();
  private Encoding encoding;
  private Values values;
  private Bytes encoded;

  @Setup
  public void fill() {
    encoding =
        type == PhysicalType.BYTE_ARRAY ? Encoding.DELTA_BYTE_ARRAY : Encoding.DELTA_BINARY_PACKED;
    values = values(type, ids(1_000_000, 1));
    ByteBuilder page = new ByteBuilder();
    encoder.encode(encoding, type, values, page);
    encoded = page.view();
  }

  @Benchmark
  public ByteBuilder encode() {
    encoder.encode(encoding, type, values, out.clear());
    return out;
  }

  @Benchmark
  public Values decode() throws IOException {
    decoder.decode(encoding, type, encoded, PAGE, decoded.reset(values.width()));
    return decoded;
  }
}

package dev.dovetail.bench.micro;

import dev.dovetail.format.internal.encoding.Hybrid;
import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.Bytes;
import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** Nanoseconds an id, for ids that are all bit-packed and for ids that come in runs. */
@OperationsPerInvocation(Kernel.PAGE)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class HybridBenchmark extends Kernel {
  @Param({"1", "7", "14"})
  public int width;

  @Param({"1", "12", "200"})
  public int run;

  private final int[] decoded = newPage();
  private int[] ids;
  private int[] map;
  private Bytes encoded;

  @Setup
  public void fill() {
    ids = ids(1 << width, run);
    map = random.ints(1L << width, 0, 2 << width).toArray();
    ByteBuilder page = new ByteBuilder();
    Hybrid.encode(ids, PAGE, width, page);
    encoded = page.view();
  }

  @Benchmark
  public int[] decode() throws IOException {
    Hybrid.decode(encoded, width, PAGE, decoded);
    return decoded;
  }

  @Benchmark
  public ByteBuilder encode() {
    Hybrid.encode(ids, PAGE, width, out.clear());
    return out;
  }

  /** Into a merged dictionary that needs one more bit. */
  @Benchmark
  public ByteBuilder remap() throws IOException {
    Hybrid.remap(encoded, width, PAGE, map, width + 1, out.clear());
    return out;
  }
}

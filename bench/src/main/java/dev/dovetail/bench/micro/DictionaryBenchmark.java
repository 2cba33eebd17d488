package dev.dovetail.bench.micro;

import dev.dovetail.format.internal.encoding.DictionaryBuilder;
import dev.dovetail.format.schema.PhysicalType;
import dev.dovetail.format.values.Values;
import java.util.List;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** Nanoseconds a value, to intern a chunk of ten pages into an empty dictionary. */
@OperationsPerInvocation(DictionaryBenchmark.PAGES * Kernel.PAGE)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class DictionaryBenchmark extends Kernel {
  static final int PAGES = 10;

  @Param({"INT32", "INT64", "BYTE_ARRAY"})
  public PhysicalType type;

  @Param({"100", "100000"})
  public int distinct;

  private final DictionaryBuilder dictionary = new DictionaryBuilder();
  private final int[] ids = newPage();
  private List<Values> pages;

  @Setup
  public void fill() {
    pages = Stream.generate(() -> values(type, ids(distinct, 1))).limit(PAGES).toList();
  }

  @Benchmark
  public int[] intern() {
    dictionary.reset(pages.get(0).width());
    for (Values page : pages) {
      dictionary.intern(page, 0, PAGE, ids, 0);
    }
    return ids;
  }
}

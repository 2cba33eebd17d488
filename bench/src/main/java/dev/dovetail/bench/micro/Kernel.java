package dev.dovetail.bench.micro;

import dev.dovetail.bench.data.DataCache;
import dev.dovetail.bench.data.Dataset;
import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.schema.PhysicalType;
import dev.dovetail.format.values.IntArrays;
import dev.dovetail.format.values.Values;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The settings that the kernels' benchmarks inherit. The state is one thread's. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 400, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@Fork(1)
public abstract class Kernel {
  /** The values in a full page. */
  static final int PAGE = 20_000;

  final Random random = new Random(1);
  final ByteBuilder out = new ByteBuilder();

  /** A page of numbers below {@code limit}, each repeated {@code run} times. */
  final int[] ids(int limit, int run) {
    int[] ids = newPage();
    for (int i = 0; i < PAGE; i++) {
      ids[i] = i % run == 0 ? random.nextInt(limit) : ids[i - 1];
    }
    return ids;
  }

  static int[] newPage() {
    return IntArrays.grow(new int[0], PAGE);
  }

  /** Numbers as values of a type; as strings they get a common prefix. */
  static Values values(PhysicalType type, int[] numbers) {
    Values values = new Values().reset(width(type));
    for (int i = 0; i < PAGE; i++) {
      byte[] bytes =
          values.width() == 0
              ? ("customer-" + numbers[i]).getBytes(StandardCharsets.UTF_8)
              : ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN).putLong(numbers[i]).array();
      values.add(bytes, 0, values.width() == 0 ? bytes.length : values.width());
    }
    return values;
  }

  private static int width(PhysicalType type) {
    return switch (type) {
      case INT32 -> Integer.BYTES;
      case INT64 -> Long.BYTES;
      case BYTE_ARRAY -> 0;
      default -> throw new IllegalArgumentException("use INT32, INT64 or BYTE_ARRAY");
    };
  }

  /** The files of a small store_sales table. */
  static List<Path> storeSales(int rows, int files, int writerVersion) throws IOException {
    Dataset set = new Dataset(Dataset.Kind.STORE_SALES, rows, files, writerVersion);
    DataCache cache =
        new DataCache(
            Path.of(
                System.getProperty("dovetail.bench.cache", DataCache.DEFAULT_FOLDER.toString())));
    cache.fill(List.of(set), missing -> System.out.println("generating " + missing.name()));
    return cache.files(set);
  }
}

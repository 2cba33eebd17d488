package dev.dovetail.bench.micro;

import dev.dovetail.bench.peer.SameColumns;
import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.FileGroup;
import dev.dovetail.engine.GroupResult;
import dev.dovetail.engine.ProgressListener;
import dev.dovetail.engine.RewriteEngine;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.format.io.ByteSink;
import dev.dovetail.format.io.Bytes;
import dev.dovetail.format.io.LocalSourceFile;
import dev.dovetail.format.io.SourceFile;
import dev.dovetail.format.io.TargetFile;
import dev.dovetail.format.meta.Compression;
import dev.dovetail.format.write.WriterVersion;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Milliseconds for one tier alone to rewrite store_sales rows in ten Snappy files, on one thread.
 * The output is discarded. The rowgroup tier concatenates; the others merge.
 */
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 4, time = 1)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class TierBenchmark extends Kernel {
  @Param({"rowgroup", "page", "row"})
  public String tier;

  @Param({"1", "2"})
  public int writerVersion;

  @Param({"snappy", "zstd"})
  public String codec;

  @Param("500000")
  public int rows;

  private RewriteEngine engine;
  private FileGroup group;

  @Setup
  public void start() throws IOException {
    List<SourceFile> inputs = new ArrayList<>();
    for (Path file : storeSales(rows, 10, writerVersion)) {
      inputs.add(LocalSourceFile.of(file));
    }
    WriteOptions.Builder write =
        WriteOptions.builder()
            .compression(Compression.parse(codec))
            .writerVersion(WriterVersion.valueOf("V" + writerVersion));
    if (tier.equals("rowgroup")) {
      write.copyRowGroupsOver(0);
    }
    group = new FileGroup(inputs, write.build(), new SameColumns(), index -> new Discarded());
    engine = RewriteEngine.start(EngineOptions.defaults().withThreads(1).withTiers(tier));
  }

  @TearDown
  public void close() {
    engine.close();
  }

  @Benchmark
  public GroupResult rewrite() throws IOException {
    return engine.rewrite(group, ProgressListener.NONE);
  }

  private static final class Discarded implements TargetFile, ByteSink {
    @Override
    public String name() {
      return "discarded";
    }

    @Override
    public ByteSink create() {
      return this;
    }

    @Override
    public void write(Bytes bytes) {}

    @Override
    public void finish() {}

    @Override
    public void close() {}

    @Override
    public void delete() {}
  }
}

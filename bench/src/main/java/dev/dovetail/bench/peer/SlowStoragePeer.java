package dev.dovetail.bench.peer;

import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.FileGroup;
import dev.dovetail.engine.GroupResult;
import dev.dovetail.engine.ProgressListener;
import dev.dovetail.engine.RewriteEngine;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.format.io.LocalSourceFile;
import dev.dovetail.format.io.LocalTargetFile;
import dev.dovetail.format.io.SourceFile;
import dev.dovetail.format.meta.Compression;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** Dovetail's engine, concatenating row groups from storage where every read has a latency. */
public final class SlowStoragePeer implements Peer {
  public static final String NAME = "dovetail-slow-storage";

  /** Options. */
  public static final String PREFETCH = "prefetch";

  public static final String LATENCY_MILLIS = "latency-millis";

  /** The counter of reads. */
  public static final String REQUESTS = "requests";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Rewrite prepare(Job job) {
    Duration latency = Duration.ofMillis(Long.parseLong(job.options().get(LATENCY_MILLIS)));
    EngineOptions options =
        EngineOptions.defaults()
            .withThreads(job.threads())
            .withTiers(DovetailPeer.BUILT_IN_TIERS.toArray(String[]::new))
            .withPrefetchIndexes(Boolean.parseBoolean(job.options().get(PREFETCH)));
    WriteOptions write =
        WriteOptions.builder()
            .compression(Compression.parse(job.codec()))
            .targetFileSize(job.targetFileSize())
            .rowGroupSize(job.rowGroupSize())
            .copyRowGroupsOver(0)
            .build();
    return () -> {
      AtomicLong requests = new AtomicLong();
      List<SourceFile> inputs = new ArrayList<>();
      for (Path input : job.inputs()) {
        inputs.add(new SlowFile(LocalSourceFile.of(input), latency, requests));
      }
      FileGroup group =
          new FileGroup(
              inputs,
              write,
              new SameColumns(),
              index -> new LocalTargetFile(job.output().resolve(index + ".parquet")));
      try (RewriteEngine engine = RewriteEngine.start(options)) {
        GroupResult result = engine.rewrite(group, ProgressListener.NONE);
        return new Rewrite.Notes(
            DovetailPeer.VERSION, result.bytesByTier(), Map.of(REQUESTS, requests.get()));
      }
    };
  }
}

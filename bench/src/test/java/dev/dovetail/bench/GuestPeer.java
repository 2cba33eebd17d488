package dev.dovetail.bench;

import dev.dovetail.bench.peer.Job;
import dev.dovetail.bench.peer.Peer;
import dev.dovetail.bench.peer.Rewrite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Third-party peers, which the harness finds through the tests' service file alone. */
public abstract class GuestPeer implements Peer {
  @Override
  public String name() {
    return getClass().getSimpleName().toLowerCase(Locale.ROOT);
  }

  private static Rewrite copy(List<Path> files, Job job) {
    return () -> {
      for (Path file : files) {
        Files.copy(file, job.output().resolve(file.getFileName()));
      }
      return Rewrite.Notes.of("cp | 1.0");
    };
  }

  public static final class Copying extends GuestPeer {
    @Override
    public Rewrite prepare(Job job) {
      return GuestPeer.copy(job.inputs(), job);
    }
  }

  public static final class Lossy extends GuestPeer {
    @Override
    public Rewrite prepare(Job job) {
      return GuestPeer.copy(job.inputs().subList(1, job.inputs().size()), job);
    }
  }

  /** Takes its JVM down on Snappy jobs, and throws on the others. */
  public static final class Crashing extends GuestPeer {
    @Override
    public Rewrite prepare(Job job) {
      return () -> {
        if (job.codec().equals("snappy")) {
          Runtime.getRuntime().halt(3);
        }
        throw new IOException("no zstd here");
      };
    }
  }
}

package dev.dovetail.product.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.engine.folder.FolderCompaction;
import dev.dovetail.format.spi.FileRewriter;
import dev.dovetail.format.write.WriterVersion;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;

/** Compacts a folder in a JVM of its own, with a chosen heap and class path. */
public final class ChildJvm {
  /** As on a large machine, where the threads' own buffers could fill a small heap. */
  private static final int THREADS = 32;

  private ChildJvm() {}

  /** The exit status, and what was printed: the tiers that took part, or the error. */
  public record Exit(int status, String printed) {}

  /** The JVM flags come first. {@code absentTier} is left off the class path unless it is null. */
  public static Exit compact(
      Path input, Path output, Route route, String absentTier, String... flags) throws Exception {
    List<String> classPath =
        new ArrayList<>(
            List.of(System.getProperty("java.class.path").split(File.pathSeparator, -1)));
    for (FileRewriter rewriter : ServiceLoader.load(FileRewriter.class)) {
      if (rewriter.name().equals(absentTier)) {
        Path jar =
            Path.of(
                rewriter.getClass().getProtectionDomain().getCodeSource().getLocation().toURI());
        assertThat(classPath.removeIf(entry -> Path.of(entry).equals(jar))).isTrue();
      }
    }
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:+ExitOnOutOfMemoryError"));
    command.addAll(List.of(flags));
    command.addAll(
        List.of(
            "-cp",
            String.join(File.pathSeparator, classPath),
            ChildJvm.class.getName(),
            input.toString(),
            output.toString(),
            route.name()));
    Path log = Files.createTempFile(output.getParent(), "child", ".log");
    Process process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      return new Exit(process.waitFor(), Files.readString(log).strip());
    } finally {
      process.destroyForcibly();
    }
  }

  /**
   * Takes the system properties {@code memory}, {@code mergeSchemas}, {@code version}, {@code
   * order} and {@code smallest}.
   */
  public static void main(String[] arguments) throws IOException {
    Route route = Route.valueOf(arguments[2]);
    EngineOptions engine =
        route
            .engine()
            .withThreads(THREADS)
            .withMemory(Long.getLong("memory", route.engine().memory()));
    WriteOptions.Builder write = route.write();
    Optional.ofNullable(System.getProperty("version"))
        .map(WriterVersion::valueOf)
        .ifPresent(write::writerVersion);
    if (Boolean.getBoolean("smallest")) {
      write.smallestEncoding(Set.of());
    }
    FolderCompaction.Builder job =
        FolderCompaction.builder(List.of(Path.of(arguments[0])), Path.of(arguments[1]))
            .write(write.build())
            .engine(engine)
            .mergeSchemas(Boolean.getBoolean("mergeSchemas"));
    Optional.ofNullable(System.getProperty("order")).ifPresent(job::sortOrder);
    CompactionResult result = job.build().plan().execute();
    System.out.println(new TreeSet<>(new Output(result, List.of()).tiers()));
  }
}

package dev.dovetail.bench.fork;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.dovetail.bench.peer.Peer;
import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.openjdk.jmh.runner.Runner;

/** A running JVM for one peer. All peers get the same heap, collector and processor count. */
public final class PeerJvm implements AutoCloseable {
  public static final List<String> OPTIONS = List.of("-Xmx4g", "-XX:+UseG1GC");

  private static final ObjectMapper JSON = new ObjectMapper();

  private final Process process;
  private final Path log;

  /** The peer's output is appended to the log, and its stray files land in the folder. */
  public PeerJvm(Peer peer, int threads, Path folder, Path log) throws IOException {
    this.log = log;
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(OPTIONS);
    command.addAll(
        List.of(
            "-XX:ActiveProcessorCount=" + threads,
            // The JVM's own messages would go to standard output, among the replies.
            "-XX:+DisplayVMOutputToStderr",
            "-Xlog:disable",
            "--enable-native-access=ALL-UNNAMED",
            // JMH's lock is for the whole machine, and would fail a test during another's run.
            "-Djmh.ignoreLock=true",
            "-Djmh.blackhole.autoDetect=false"));
    command.addAll(peer.jvmOptions());
    command.addAll(
        List.of("-cp", classPath(peer), PeerMain.class.getName(), peer.getClass().getName()));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectError(ProcessBuilder.Redirect.appendTo(log.toFile()));
    builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    process = builder.start();
  }

  private static String classPath(Peer peer) throws IOException {
    List<Path> jars = new ArrayList<>(peer.ownClassPath());
    if (jars.isEmpty()) {
      Pattern.compile(File.pathSeparator)
          .splitAsStream(System.getProperty("java.class.path"))
          .forEach(entry -> jars.add(Path.of(entry)));
    } else {
      // Last, so that the peer's own versions win.
      Stream.of(
              peer.getClass(),
              PeerMain.class,
              Runner.class,
              org.apache.commons.math3.util.FastMath.class,
              ObjectMapper.class,
              com.fasterxml.jackson.core.JsonParser.class,
              com.fasterxml.jackson.annotation.JsonTypeInfo.class)
          .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
          .forEach(location -> jars.add(Path.of(URI.create(location.toString()))));
    }
    return jars.stream()
        .map(jar -> jar.toAbsolutePath().toString())
        .collect(Collectors.joining(File.pathSeparator));
  }

  public Reply ask(Request request) {
    try {
      Writer requests = process.outputWriter(StandardCharsets.UTF_8);
      requests.write(JSON.writeValueAsString(request) + "\n");
      requests.flush();
      String line = process.inputReader(StandardCharsets.UTF_8).readLine();
      if (line == null) {
        throw new EOFException("it ended");
      }
      return JSON.readValue(line, Reply.class);
    } catch (IOException e) {
      return new Reply.Failed(
          "the peer's JVM gave no answer (" + e.getMessage() + "); see " + log.getFileName());
    }
  }

  /** Asks it to end, so that it removes its temporary files, and then insists. */
  @Override
  public void close() {
    process.destroy();
    process.onExit().completeOnTimeout(process, 10, TimeUnit.SECONDS).join().destroyForcibly();
  }
}

package dev.dovetail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** The command in a process of its own. */
final class Child {
  private Child() {}

  /** The launcher's jar and its class-data archive start far sooner, if a test is given them. */
  static ProcessBuilder of(List<String> jvmFlags, Object... args) {
    String jar = System.getProperty("stress.jar");
    if (jar == null) {
      return running(Main.class, System.getProperty("java.class.path"), jvmFlags, args);
    }
    List<String> flags = new ArrayList<>(jvmFlags);
    flags.add("-XX:SharedArchiveFile=" + jar.replaceFirst("jar$", "jsa"));
    return running(Main.class, jar, flags, args);
  }

  static ProcessBuilder running(
      Class<?> main, String classPath, List<String> jvmFlags, Object... args) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("--enable-native-access=ALL-UNNAMED");
    command.add("-Dsun.misc.unsafe.memory.access=allow");
    command.addAll(jvmFlags);
    command.addAll(List.of("-cp", classPath, main.getName()));
    command.addAll(Outcome.words(args));
    return new ProcessBuilder(command);
  }

  /** Tuned for a short run. */
  static ProcessBuilder quick(Object... args) {
    return of(List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"), args);
  }

  /** Polls closely, since some of what is awaited lasts for milliseconds. */
  static void await(Process process, BooleanSupplier condition) {
    while (!condition.getAsBoolean()) {
      assertThat(process.isAlive()).as("the process is still running").isTrue();
      LockSupport.parkNanos(100_000);
    }
  }

  static void signal(Process process, String name) throws IOException {
    new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start().onExit().join();
  }
}

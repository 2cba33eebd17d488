package dev.dovetail.cli;

import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Runs one command as a process. */
public final class Main {
  private static final int CLEAN_UP_SECONDS = 60;
  private static final int FILE_TYPE_BITS = 0xF000;
  private static final int CHARACTER_DEVICE = 0x2000;

  private Main() {}

  public static void main(String[] args) {
    // picocli would load these by reflection, and no option has their types.
    System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
    CompletableFuture<Integer> status = new CompletableFuture<>();
    Thread job = Thread.currentThread();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(job, status)));
    try {
      status.complete(
          Commands.run(
              new Console(utf8(System.out), utf8(System.err), stderrIsTerminal()),
              ProcessArguments.asTyped(args)));
    } finally {
      status.complete(ExitStatus.FAILED);
    }
    System.exit(status.join());
  }

  /** On Ctrl-C or SIGTERM, holds the JVM until the job has removed what it wrote. */
  private static void stop(Thread job, CompletableFuture<Integer> status) {
    if (status.isDone()) {
      return;
    }
    job.interrupt();
    int outcome =
        status.completeOnTimeout(ExitStatus.FAILED, CLEAN_UP_SECONDS, TimeUnit.SECONDS).join();
    // The signal's own status means that nothing changed, so a job that got further gives its own.
    if (outcome != ExitStatus.FAILED) {
      Runtime.getRuntime().halt(outcome);
    }
  }

  private static PrintWriter utf8(PrintStream stream) {
    return new PrintWriter(stream, false, StandardCharsets.UTF_8);
  }

  /** {@code System.console()} only tells of stdin and stdout. */
  private static boolean stderrIsTerminal() {
    try {
      int mode = (Integer) Files.getAttribute(Path.of("/dev/stderr"), "unix:mode");
      return (mode & FILE_TYPE_BITS) == CHARACTER_DEVICE && !"dumb".equals(System.getenv("TERM"));
    } catch (IOException | UnsupportedOperationException notUnix) {
      return false;
    }
  }
}

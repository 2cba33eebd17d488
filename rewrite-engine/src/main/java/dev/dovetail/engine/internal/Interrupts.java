package dev.dovetail.engine.internal;

import java.io.IOException;
import java.io.InterruptedIOException;

/** How a job stops when it is interrupted, and cleans up nevertheless. */
public final class Interrupts {
  /** Calls to a store. */
  @FunctionalInterface
  public interface Work<T> {
    T run() throws IOException;
  }

  /** The same without a result. */
  @FunctionalInterface
  public interface Step {
    void run() throws IOException;
  }

  private Interrupts() {}

  public static void check() throws InterruptedIOException {
    if (Thread.currentThread().isInterrupted()) {
      throw new InterruptedIOException("interrupted");
    }
  }

  /** Stores refuse calls from an interrupted thread, so its flag is put aside meanwhile. */
  public static <T> T despite(Work<T> work) throws IOException {
    boolean interrupted = Thread.interrupted();
    try {
      return work.run();
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  public static void runDespite(Step step) throws IOException {
    despite(
        () -> {
          step.run();
          return true;
        });
  }
}

package dev.dovetail.spark.internal;

import dev.dovetail.engine.internal.Tasks;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.regex.Pattern;
import org.apache.spark.api.java.JavaFutureAction;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.jspecify.annotations.Nullable;

/**
 * The Spark jobs of one run. They inherit the caller's job group and tags, by which they can be
 * cancelled, and once one is cancelled no other starts.
 */
final class Jobs {
  /** Spark 3.5 has no other sign that a job was cancelled than its message. */
  private static final Pattern CANCELLED = Pattern.compile("(\\[\\w+] )?Job \\d+ cancelled");

  private final JavaSparkContext context;
  private volatile @Nullable Throwable cancellation;

  Jobs(JavaSparkContext context) {
    this.context = context;
  }

  /**
   * One result for each partition, however often its task ran. It changes the local properties of
   * its thread, which must be the run's own.
   *
   * @throws InterruptedIOException if the job was cancelled
   */
  List<byte[]> collect(JavaRDD<byte[]> results, String description) throws IOException {
    requireNotCancelled();
    context.setJobDescription(description);
    // An interrupt is how the engine learns that it should stop and remove its files.
    context.setLocalProperty("spark.job.interruptOnCancel", "true");
    JavaFutureAction<List<byte[]>> job = results.collectAsync();
    try {
      return job.get();
    } catch (InterruptedException e) {
      job.cancel(true);
      throw Tasks.interrupted();
    } catch (ExecutionException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      String reason = firstLine(cause);
      if (CANCELLED.matcher(reason).lookingAt()) {
        cancellation = cause;
      }
      requireNotCancelled();
      throw new IOException(reason, cause);
    }
  }

  private void requireNotCancelled() throws InterruptedIOException {
    Throwable cause = cancellation;
    if (cause != null) {
      InterruptedIOException cancelled = new InterruptedIOException(firstLine(cause));
      cancelled.initCause(cause);
      throw cancelled;
    }
  }

  private static String firstLine(Throwable failure) {
    return String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
  }
}

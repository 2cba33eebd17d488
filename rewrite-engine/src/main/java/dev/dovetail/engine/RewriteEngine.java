package dev.dovetail.engine;

import dev.dovetail.engine.internal.GroupEstimator;
import dev.dovetail.engine.internal.GroupRewrite;
import dev.dovetail.engine.internal.OutputFiles;
import dev.dovetail.engine.internal.ReadAhead;
import dev.dovetail.engine.internal.Resources;
import dev.dovetail.engine.internal.Tiers;
import dev.dovetail.format.io.SourceFile;
import dev.dovetail.format.io.TargetFile;
import dev.dovetail.format.order.KeySample;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;

/**
 * Rewrites groups of files, on one set of threads and within one memory budget. It is safe to call
 * from many threads. A call that fails, or is interrupted, removes the outputs that it had begun.
 */
public final class RewriteEngine implements AutoCloseable {
  /** Reduces a group's result, so that a job of many groups need not keep their footers. */
  @FunctionalInterface
  public interface Finisher<T> {
    T finish(FileGroup group, GroupResult result) throws IOException;
  }

  /** Work on one item, on a thread of the engine. It must not call the engine. */
  @FunctionalInterface
  public interface Reader<I, O> {
    O read(I item) throws IOException;
  }

  /** Gets what a {@link Reader} gave, on the calling thread. */
  @FunctionalInterface
  public interface Receiver<I, O> {
    void take(I item, O result) throws IOException;
  }

  /** A share of the memory budget. */
  public interface Reservation extends AutoCloseable {
    @Override
    void close();
  }

  private final Resources resources;

  private RewriteEngine(Resources resources) {
    this.resources = resources;
  }

  /**
   * Finds the rewriters through the calling thread's context class loader.
   *
   * @throws IllegalArgumentException if a tier that the options name is not there
   */
  public static RewriteEngine start(EngineOptions options) {
    return new RewriteEngine(new Resources(options, Tiers.load(options.tiers())));
  }

  /** The names of the rewriters in use. */
  public List<String> tiers() {
    return resources.tiers().names();
  }

  public GroupResult rewrite(FileGroup group, ProgressListener progress) throws IOException {
    return new GroupRewrite(group, resources, progress).run();
  }

  /**
   * Rewrites all groups, several at a time, or leaves no output of any. Results keep their order.
   */
  public <T> List<T> rewriteAll(
      List<FileGroup> groups, ProgressListener progress, Finisher<T> finisher) throws IOException {
    Collection<TargetFile> written = new ConcurrentLinkedQueue<>();
    try {
      return resources.inParallel(
          groups,
          group -> {
            GroupResult result = rewrite(group, progress);
            result.written().forEach(file -> written.add(file.file()));
            return finisher.finish(group, result);
          });
    } catch (IOException | RuntimeException | Error failure) {
      OutputFiles.deleteAfter(failure, written);
      throw failure;
    }
  }

  /** Reads several files at a time, and hands the results over in order. */
  public <I, O> void readAhead(
      List<I> items, Function<I, SourceFile> fileOf, Reader<I, O> reader, Receiver<I, O> receiver)
      throws IOException {
    new ReadAhead<I, O>(resources, fileOf).run(items, reader::read, receiver);
  }

  /** The bytes that all work may hold together. */
  public long memory() {
    return resources.options().memory();
  }

  /** Waits for memory for work of the caller's own. Give it back before the next rewrite. */
  public Reservation reserve(long bytes) throws IOException {
    resources.reserve(bytes);
    return () -> resources.release(bytes);
  }

  /**
   * Samples the keys of a group that has an order. Groups that are then given the {@linkplain
   * KeySample#union union} of their samples agree on ranks and ranges.
   */
  public KeySample sample(FileGroup group) throws IOException {
    return new GroupRewrite(group, resources, ProgressListener.NONE).sample();
  }

  /** Reads footers alone, and writes nothing. */
  public GroupEstimate estimate(FileGroup group) throws IOException {
    return new GroupEstimator(group, resources).run();
  }

  /** Ends the threads and frees the codecs' native memory. */
  @Override
  public void close() {
    resources.close();
  }
}

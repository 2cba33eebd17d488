package dev.dovetail.engine.internal;

import dev.dovetail.engine.ConvertedFile;
import dev.dovetail.engine.ProgressListener;
import dev.dovetail.format.Limits;
import dev.dovetail.format.read.InputRowGroup;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.spi.ChunkPlan;
import dev.dovetail.format.spi.FileRewriter;
import dev.dovetail.format.spi.Piece;
import dev.dovetail.format.write.ChunkWriter;
import dev.dovetail.format.write.FinishedChunk;
import dev.dovetail.format.write.Workspace;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.DoubleAccumulator;
import org.jspecify.annotations.Nullable;

/**
 * One output row group in the making: its inputs are fetched, and then a task builds each column.
 */
final class RowGroupBuild {
  /** A column's chunk, and the input bytes that each rewriter took for it. */
  record Built(FinishedChunk chunk, Map<String, Long> bytesByTier) {}

  private final RowGroupCut cut;
  private final ChunkPlanner planner;
  private final Resources resources;
  private final ProgressListener progress;
  private final long sizeLimit;
  private final AtomicLong size = new AtomicLong();
  private final List<CompletableFuture<Optional<Built>>> columns = new ArrayList<>();
  private final CompletableFuture<Void> all;
  private final DoubleAccumulator overload = new DoubleAccumulator(Math::max, 0);
  private volatile boolean stopped;

  /**
   * @param sizeLimit the size at which the build gives up, to be cut again
   * @param columnsAtOnce how many of its columns may be queued or in the making
   */
  RowGroupBuild(
      RowGroupCut cut,
      ChunkPlanner planner,
      Resources resources,
      ProgressListener progress,
      long sizeLimit,
      int columnsAtOnce) {
    this.progress = progress;
    this.cut = cut;
    this.planner = planner;
    this.resources = resources;
    this.sizeLimit = cut.rowCount() > 1 ? sizeLimit : Long.MAX_VALUE;
    List<CompletableFuture<?>> fetches = new ArrayList<>();
    for (RowSlice slice : cut.slices()) {
      if (slice.input().file.loadedBytes() == 0) {
        fetches.add(Tasks.start(resources.readerOf(slice.input().file.file()), slice, this::fetch));
      }
    }
    CompletableFuture<Void> fetched = allOf(fetches);
    for (Column column : planner.columns()) {
      int before = columns.size() - columnsAtOnce;
      CompletableFuture<?> turn = before < 0 ? fetched : columns.get(before);
      columns.add(
          turn.thenApplyAsync(ready -> Tasks.unchecked(column, this::build), resources.workers()));
    }
    all = allOf(columns);
  }

  private static CompletableFuture<Void> allOf(List<? extends CompletableFuture<?>> futures) {
    return CompletableFuture.allOf(futures.toArray(new CompletableFuture<?>[0]));
  }

  private boolean isOneWholeRowGroup() {
    return cut.slices().size() == 1 && cut.slices().get(0).isWhole();
  }

  private RowSlice fetch(RowSlice slice) throws IOException {
    InputRowGroup group = slice.group();
    if (resources.options().prefetchIndexes() && !stopped) {
      group.prefetchIndexes(slice.input().columnsRead, isOneWholeRowGroup());
    }
    // A local file is read page by page where a part needs few of them, and a copy none. On other
    // stores each page would cost two requests, so the parts share one read if memory allows.
    boolean streams =
        group.file().file().isLocal()
            ? !slice.isWhole() || isOneWholeRowGroup()
            : !slice.isWhole() && slice.memory() > resources.options().memory() / 4;
    if (!streams && !stopped) {
      group.prefetchPages(slice.input().columnsRead);
      // A merge can have more inputs than the process may have open files.
      group.close();
    }
    return slice;
  }

  private Optional<Built> build(Column column) throws IOException {
    try {
      return stopped
          ? Optional.empty()
          : resources.workers().withWorkspace(work -> buildSmallest(column, work));
    } catch (IOException | RuntimeException | Error failure) {
      stopped = true;
      throw failure;
    }
  }

  private Optional<Built> buildSmallest(Column column, Workspace work) throws IOException {
    Built best = null;
    ChunkPlanner.ChunkSource chunks =
        (rows, read) ->
            rows.isWhole()
                ? rows.group().chunk(read, work.reader(), isOneWholeRowGroup())
                : rows.group().sharedChunk(read, work.reader());
    for (ChunkPlan plan : planner.plans(cut, column, chunks)) {
      if (cut.slices().size() > 1) {
        overload.accumulate(decodedSize(plan) / Limits.DECODED_CHUNK);
      }
      if (overload() > 1) {
        break;
      }
      long toBeat = best == null ? Long.MAX_VALUE : best.chunk.storedSize();
      Built built =
          resources
              .workers()
              .onPages(plan.pieces(), work, own -> Optional.ofNullable(build(plan, own, toBeat)))
              .orElse(null);
      best = built != null && built.chunk.storedSize() < toBeat ? built : best;
    }
    if (best == null || size.addAndGet(best.chunk.fileSize()) > sizeLimit) {
      stopped = true;
      return Optional.empty();
    }
    for (long bytes : best.bytesByTier.values()) {
      progress.advance(bytes);
    }
    return Optional.of(best);
  }

  private static double decodedSize(ChunkPlan plan) {
    double total = 0;
    for (Piece piece : plan.pieces()) {
      total +=
          piece instanceof Piece.Slice slice
              ? (double) slice.share(slice.chunk().decodedSize())
              : (double) piece.rowCount();
    }
    return total;
  }

  private @Nullable Built build(ChunkPlan plan, Workspace work, long toBeat) throws IOException {
    ChunkWriter writer =
        new ChunkWriter(
            plan, work, bytes -> !stopped && bytes <= Math.min(toBeat, sizeLimit - size.get()));
    Map<String, Long> bytesByTier = new HashMap<>();
    for (int i = 0; i < plan.pieces().size() && !writer.isAbandoned(); i++) {
      FileRewriter rewriter = planner.choose(cut, plan, i).rewriter();
      writer.writeNextPiece(rewriter);
      bytesByTier.merge(
          tierOf(plan.pieces().get(i), rewriter),
          ChunkPlanner.bytesOf(plan.pieces().get(i)),
          Long::sum);
    }
    return writer.isAbandoned() ? null : new Built(writer.finish(), bytesByTier);
  }

  private static String tierOf(Piece piece, FileRewriter rewriter) {
    return piece instanceof Piece.Slice slice
            && slice.chunk().file().file() instanceof ConvertedFile
        ? ConvertedFile.TIER
        : rewriter.name();
  }

  RowGroupCut cut() {
    return cut;
  }

  /** Above 1, by how much a merged chunk would be too large for readers once decoded. */
  double overload() {
    return overload.get();
  }

  /** Waits for the chunks. Returns null if they outgrew the size limit, or were an overload. */
  @Nullable List<Built> await() throws IOException {
    Tasks.await(all);
    List<Built> chunks = new ArrayList<>(columns.size());
    for (CompletableFuture<Optional<Built>> column : columns) {
      column.join().ifPresent(chunks::add);
    }
    return chunks.size() == columns.size() ? chunks : null;
  }

  /** What the row group adds to a file; if it outgrew its limit, at least that. */
  long size() {
    return stopped ? Math.max(size.get(), sizeLimit) : size.get();
  }

  /** Has the tasks give up. */
  void stop() {
    stopped = true;
  }

  void awaitTasks() {
    Tasks.settle(all);
  }
}

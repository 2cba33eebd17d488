package dev.dovetail.engine.internal;

import dev.dovetail.engine.ProgressListener;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * Rewrites one kind of input. The calling thread cuts row groups and places them in order, while
 * the workers build those in between. What is cut depends only on sizes, never on timing.
 */
final class RowGroupPipeline {
  private final Input.Kind kind;
  private final Cutter cutter;
  private final ChunkPlanner planner;
  private final OutputFiles outputs;
  private final Resources resources;
  private final FileSizes fileSizes;
  private final long memory;

  private final Deque<RowGroupBuild> building = new ArrayDeque<>();

  /** Hears of each chunk as it is built, and of each row group once it is in its file. */
  interface Listener extends ProgressListener {
    default void placed(List<RowGroupBuild.Built> chunks) {}

    /** The same listener, for work that is only a share of what its input needs. */
    default Listener scaled(double share) {
      Listener whole = this;
      return new Listener() {
        @Override
        public void advance(long inputBytes) {
          whole.advance((long) (share * (double) inputBytes));
        }

        @Override
        public void placed(List<RowGroupBuild.Built> chunks) {
          whole.placed(chunks);
        }
      };
    }
  }

  /**
   * @param memory for the row groups in the making
   */
  RowGroupPipeline(KindOutput output, Cutter cutter, Resources resources, long memory) {
    this.kind = output.kind();
    this.planner = output.planner();
    this.cutter = cutter;
    this.outputs = output.files();
    this.resources = resources;
    this.fileSizes = output.sizes();
    this.memory = memory;
  }

  /** The rest of the budget is for files opened ahead, and for the workers' buffers. */
  static long memoryForRowGroups(Resources resources) {
    return resources.options().memory() / 4 * 3;
  }

  void run(Listener listener) throws IOException {
    try {
      while (cutter.hasNext() || !building.isEmpty()) {
        if (cutter.hasNext() && hasRoomForAnother()) {
          startNext(listener);
        } else {
          placeOldest(listener);
        }
      }
    } finally {
      for (RowGroupCut cut : stopAll()) {
        for (RowSlice slice : cut.slices()) {
          slice.group().close();
        }
      }
      cutter.close();
    }
  }

  /** Two row groups always overlap if memory allows; more do where two cannot occupy every core. */
  private boolean hasRoomForAnother() {
    if (building.isEmpty()) {
      return true;
    }
    double tasks = 0;
    for (RowGroupBuild build : building) {
      tasks += parallelism(build.cut());
    }
    int threads = resources.workers().threads();
    boolean wanted =
        building.size() < 2
            || (tasks < 2 * threads + parallelism(building.getFirst().cut())
                && building.size() <= 2 * threads);
    return wanted && memoryInUse() + building.getLast().cut().memory() * 5 / 4 <= memory;
  }

  /** How many cores a row group can keep busy: its largest column is one task. */
  private static double parallelism(RowGroupCut cut) {
    if (cut.gather() != null) {
      return Math.max(1, cut.gather().rows().columns().size() / 2);
    }
    RowSlice sample = cut.slices().get(0);
    double total = 1;
    double largest = 1;
    for (int column : sample.input().columnsRead) {
      double size = (double) sample.group().metadata().chunks().get(column).storedSize();
      total += size;
      largest = Math.max(largest, size);
    }
    return total / largest;
  }

  private long memoryInUse() {
    long bytes = 0;
    for (RowGroupBuild build : building) {
      bytes += build.cut().memory();
    }
    return bytes;
  }

  private void startNext(Listener listener) throws IOException {
    long fileSize = outputs.openSize();
    for (RowGroupBuild build : building) {
      fileSize = fileSizes.after(fileSize, build.cut().expectedSize());
      fileSize = build.cut().endsFile() && fileSizes.mayEnd(fileSize) ? 0 : fileSize;
    }
    RowGroupCut cut = cutter.next(fileSize, memory - memoryInUse());
    long allowed = cut.keptWhole() ? memory : Math.min(memory, 2 * fileSizes.rowGroup());
    long sizeLimit = Math.min(fileSizes.most(), Math.max(allowed, 2 * cut.expectedSize()));
    // Where nothing is held, placing is most of the work, and must not wait for a core.
    int columnsAtOnce =
        cut.keptWhole() && cut.memory() == 0 && !building.isEmpty()
            ? Math.max(1, resources.workers().threads() - 1)
            : Integer.MAX_VALUE;
    building.add(new RowGroupBuild(cut, planner, resources, listener, sizeLimit, columnsAtOnce));
  }

  private void placeOldest(Listener listener) throws IOException {
    RowGroupBuild build = building.getFirst();
    RowGroupCut cut = build.cut();
    List<RowGroupBuild.Built> chunks = build.await();
    cutter.learnLoad(cut, build.overload());
    if (build.overload() > 1) {
      cutter.takeBack(stopAll());

      return;
    }
    cutter.learn(cut, build.size());
    boolean fits = fileSizes.after(outputs.openSize(), build.size()) <= fileSizes.most();
    if (chunks == null || (!fits && cut.rowCount() > 1)) {
      cutter.takeBack(stopAll());
      cutter.limitNextRows(cut.rowCount() / 2);
      return;
    }
    outputs.place(
        kind,
        cut,
        chunks.stream().map(RowGroupBuild.Built::chunk).toList(),
        building.size() == 1 && !cutter.hasNext());
    for (RowSlice slice : cut.slices()) {
      if (slice.endsRowGroup()) {
        slice.group().close();
      }
    }
    building.removeFirst();
    listener.placed(chunks);
  }

  private List<RowGroupCut> stopAll() {
    List<RowGroupCut> cuts = new ArrayList<>();
    building.forEach(RowGroupBuild::stop);
    while (!building.isEmpty()) {
      RowGroupBuild build = building.removeFirst();
      build.awaitTasks();
      cuts.add(build.cut());
    }
    return cuts;
  }
}

package dev.dovetail.engine.internal;

import dev.dovetail.engine.FileGroup;
import dev.dovetail.engine.GroupResult;
import dev.dovetail.engine.ProgressListener;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.format.meta.Codec;
import dev.dovetail.format.meta.Compression;
import dev.dovetail.format.order.KeySample;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Rewrites one group, kind by kind, and checks that no row was lost or doubled. */
public final class GroupRewrite {
  /** A small group needs its inputs, their parsed footers and its outputs, which can be larger. */
  private static final int MEMORY_PER_INPUT_BYTE = 6;

  private static final long NOTHING = -1;

  private final FileGroup group;
  private final Resources resources;
  private final ProgressListener progress;
  private final Map<String, Long> bytesByTier = new TreeMap<>();
  private long reserved = NOTHING;

  public GroupRewrite(FileGroup group, Resources resources, ProgressListener progress) {
    this.group = group;
    this.resources = resources;
    this.progress = progress;
  }

  public GroupResult run() throws IOException {
    reserve(MEMORY_PER_INPUT_BYTE * group.inputBytes());
    try {
      Compression compression = MainCodec.of(group, resources);
      OutputFiles outputs = new OutputFiles(group, compression);
      try (InputQueue inputs = new InputQueue(group, resources, group.reordering() != null)) {
        return rewrite(inputs, compression, outputs);
      } catch (IOException | RuntimeException | Error failure) {
        outputs.discardAfter(failure);
        throw failure;
      }
    } finally {
      release();
    }
  }

  /** Gives back what it has before it waits, so that two groups never wait for each other. */
  private void reserve(long bytes) throws InterruptedIOException {
    long wanted = Math.min(bytes, resources.options().memory());
    if (wanted > reserved) {
      release();
      resources.reserve(wanted);
      reserved = wanted;
    }
  }

  private void release() {
    if (reserved != NOTHING) {
      resources.release(reserved);
      reserved = NOTHING;
    }
  }

  /** Reads the keys of a group that has an order, and writes nothing. */
  public KeySample sample() throws IOException {
    if (group.reordering() == null) {
      throw new IllegalArgumentException("only a group with an order has keys to sample");
    }
    List<KeySample> samples = new ArrayList<>();
    Compression any = Compression.of(Codec.ZSTD);
    try (InputQueue inputs = new InputQueue(group, resources, true)) {
      for (Input first; (first = inputs.startNextKind()) != null; ) {
        samples.add(new KindSort(group, first, inputs, any, resources).sample());
      }
    }
    return KeySample.union(samples);
  }

  private GroupResult rewrite(InputQueue inputs, Compression compression, OutputFiles outputs)
      throws IOException {
    List<GroupResult.Merge> merges = new ArrayList<>();
    Tally tally = new Tally();
    Input firstEmpty = null;
    for (Input first; (first = inputs.startNextKind()) != null; ) {
      if (merges.isEmpty() && first.file.footer().rowCount() == 0) {
        firstEmpty = first;
      }
      if (group.reordering() == null) {
        merge(first, inputs, compression, outputs).run(tally);
      } else {
        KindSort sort = new KindSort(group, first, inputs, compression, resources);
        reserve(sort.memoryWanted());
        sort.run(outputs, tally);
      }
      merges.add(
          counted(new GroupResult.Merge(inputs.taken(), outputs.finishKind(), inputs.rowsTaken())));
    }
    if (firstEmpty != null && outputs.isEmpty() && group.policy().keepsEmptyOutput()) {
      outputs.beginEmpty(firstEmpty);
      merges.set(0, new GroupResult.Merge(merges.get(0).inputs(), outputs.finishKind(), 0));
    }
    tally.advance(group.inputBytes());
    return new GroupResult(merges, inputs.skipped(), inputs.rowGroupsTaken(), bytesByTier);
  }

  private RowGroupPipeline merge(
      Input first, InputQueue inputs, Compression compression, OutputFiles outputs) {
    WriteOptions options = group.options();
    ChunkPlanner planner =
        new ChunkPlanner(first.kind.shape(), options, compression, resources.tiers());
    KindOutput output = new KindOutput(first.kind, options, planner, outputs);
    SliceSource slices = SliceSource.of(first, inputs, options, compression);
    return new RowGroupPipeline(
        output,
        new RowGroupCutter(slices, output.sizes(), planner),
        resources,
        RowGroupPipeline.memoryForRowGroups(resources));
  }

  private static GroupResult.Merge counted(GroupResult.Merge merge) throws IOException {
    long written = merge.outputs().stream().mapToLong(file -> file.footer().rowCount()).sum();
    if (written != merge.rowCount()) {
      throw new IOException(
          "wrote "
              + written
              + " rows for "
              + merge.rowCount()
              + " in "
              + merge.inputs().get(0).name()
              + " and the files after it");
    }
    return merge;
  }

  private final class Tally implements RowGroupPipeline.Listener {
    private long bytesLeft = group.inputBytes();

    /** A chunk that is cut again is built twice, but progress never passes the inputs' length. */
    @Override
    public synchronized void advance(long inputBytes) {
      long step = Math.min(inputBytes, bytesLeft);
      bytesLeft -= step;
      progress.advance(step);
    }

    @Override
    public void placed(List<RowGroupBuild.Built> chunks) {
      for (RowGroupBuild.Built chunk : chunks) {
        chunk.bytesByTier().forEach((tier, bytes) -> bytesByTier.merge(tier, bytes, Long::sum));
      }
    }
  }
}

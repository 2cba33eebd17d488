package dev.dovetail.engine.internal;

import dev.dovetail.format.meta.Compression;
import dev.dovetail.format.order.Search;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes sorted rows, batch after batch, to a group's outputs or to temporary files. */
final class SortOutput {
  private final KindOutput target;
  private final boolean isFinal;
  private final FileSizes sizes;
  private final SizeRatio ratio;
  private final BatchSorter sorter;
  private final RowGroupPipeline.Listener listener;

  /**
   * @param isFinal if not, buckets share files, and the sizes of row groups hardly matter
   */
  SortOutput(
      KindOutput target, boolean isFinal, BatchSorter sorter, RowGroupPipeline.Listener listener) {
    this.target = target;
    this.isFinal = isFinal;
    this.sizes = target.sizes();
    this.ratio = new SizeRatio(sizes);
    this.sorter = sorter;
    this.listener = listener;
  }

  void writeAll(SortedRows rows) throws IOException {
    write(rows, rows.order().length, 0);
  }

  /**
   * Writes at least one of the first {@code count} rows, and returns how many.
   *
   * @param rowsAfter how many are still to come after those; if none, all are written
   */
  int write(SortedRows rows, int count, long rowsAfter) throws IOException {
    for (int from = 0, end; from < count; from = end) {
      int bucket = rows.bucketAt(from);
      end = isFinal ? Search.first(from, count, at -> rows.bucketAt(at) > bucket) : count;
      target.files().startBucket(isFinal ? bucket : 0);
      long following = isFinal && end == count ? rowsAfter : 0;
      GatherCutter cutter = new GatherCutter(rows, from, end, following, sizes, ratio);
      run(cutter, sorter.budget().rowGroups());
      if (cutter.position() < end) {
        return cutter.position();
      }
    }
    return count;
  }

  /** Writes parts of one bucket that are in order already, by the cheapest tiers. */
  void copy(List<Extent> extents, Compression compression) throws IOException {
    target.files().startBucket(extents.get(0).firstBucket());
    List<SortPart> parts = Extent.parts(extents);
    SliceSource slices =
        new SliceSource() {
          private final Iterator<SortPart> left = parts.iterator();
          private double bytesLeft = SortPart.sum(parts, SortPart::storedBytes);

          @Override
          public @Nullable List<RowSlice> next() throws IOException {
            if (!left.hasNext()) {
              return null;
            }
            SortPart part = left.next();
            bytesLeft -= part.storedBytes();
            return List.of(
                RowSlice.of(part.input().open(), part.rowGroup(), target.options(), compression));
          }

          @Override
          public long bytesLeft() {
            return (long) bytesLeft;
          }
        };
    run(
        new RowGroupCutter(slices, sizes, target.planner()),
        RowGroupPipeline.memoryForRowGroups(sorter.resources()));
  }

  private void run(Cutter cutter, long memory) throws IOException {
    new RowGroupPipeline(target, cutter, sorter.resources(), memory).run(listener);
  }
}

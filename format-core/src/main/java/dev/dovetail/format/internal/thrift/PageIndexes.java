package dev.dovetail.format.internal.thrift;

import dev.dovetail.format.InvalidParquetException;
import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.Bytes;
import dev.dovetail.format.meta.Bounds;
import dev.dovetail.format.meta.Bounds.Exactness;
import dev.dovetail.format.meta.ColumnIndex;
import dev.dovetail.format.meta.PageLocation;
import dev.dovetail.format.meta.Statistics;
import dev.dovetail.format.schema.ValueOrder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.BoundaryOrder;
import org.apache.parquet.format.OffsetIndex;

/** Column and offset indexes to and from bytes. */
public final class PageIndexes {
  private static final ByteBuffer NO_BOUND = ByteBuffer.allocate(0);

  private PageIndexes() {}

  public static List<PageLocation> readOffsetIndex(Bytes bytes) throws InvalidParquetException {
    OffsetIndex stored = new OffsetIndex();
    Compact.read(stored, bytes, "an offset index");
    List<PageLocation> pages = new ArrayList<>(stored.page_locations.size());
    for (org.apache.parquet.format.PageLocation page : stored.page_locations) {
      pages.add(new PageLocation(page.offset, page.compressed_page_size, page.first_row_index));
    }
    return pages;
  }

  /** Writes the index of a chunk that starts at {@code base}, from offsets within the chunk. */
  public static void writeOffsetIndex(List<PageLocation> pages, long base, ByteBuilder out) {
    OffsetIndex stored = new OffsetIndex(new ArrayList<>(pages.size()));
    for (PageLocation page : pages) {
      stored.addToPage_locations(
          new org.apache.parquet.format.PageLocation(
              base + page.offset(), page.size(), page.firstRow()));
    }
    Compact.write(stored, out);
  }

  /** What a column index claims for each page. One that it marks as all null has no bounds. */
  public static List<Statistics> readColumnIndex(Bytes bytes, Exactness exactness)
      throws InvalidParquetException {
    org.apache.parquet.format.ColumnIndex stored = new org.apache.parquet.format.ColumnIndex();
    Compact.read(stored, bytes, "a column index");
    int count = stored.null_pages.size();
    if (stored.min_values.size() != count || stored.max_values.size() != count) {
      throw new InvalidParquetException("the lists of a column index differ in length");
    }
    List<Statistics> pages = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      Bounds bounds =
          stored.null_pages.get(i)
              ? null
              : new Bounds(
                  FooterReader.bytes(stored.min_values.get(i)),
                  FooterReader.bytes(stored.max_values.get(i)),
                  exactness,
                  exactness);
      pages.add(
          new Statistics(
              true,
              bounds,
              stored.getNull_countsSize() == count
                  ? stored.null_counts.get(i)
                  : Statistics.UNKNOWN_COUNT,
              stored.getNan_countsSize() == count
                  ? stored.nan_counts.get(i)
                  : Statistics.UNKNOWN_COUNT));
    }
    return pages;
  }

  /** Every page's null count must be known. */
  public static void writeColumnIndex(ColumnIndex index, ValueOrder order, ByteBuilder out) {
    org.apache.parquet.format.ColumnIndex stored =
        new org.apache.parquet.format.ColumnIndex()
            .setBoundary_order(BoundaryOrder.valueOf(index.boundaryOrder().name()));
    boolean nanCountsKnown = order.isFloating();
    for (Statistics page : index.pages()) {
      Bounds bounds = page.bounds();
      stored.addToNull_pages(bounds == null);
      stored.addToMin_values(bounds == null ? NO_BOUND : ByteBuffer.wrap(bounds.min()));
      stored.addToMax_values(bounds == null ? NO_BOUND : ByteBuffer.wrap(bounds.max()));
      stored.addToNull_counts(page.nullCount());
      stored.addToNan_counts(page.nanCount());
      nanCountsKnown &= page.nanCount() >= 0;
    }
    if (!nanCountsKnown) {
      stored.unsetNan_counts();
    }
    Compact.write(stored, out);
  }
}

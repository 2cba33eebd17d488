package dev.dovetail.contract.internal.check;

import dev.dovetail.contract.internal.data.PlainValues;
import dev.dovetail.contract.internal.data.Table;
import dev.dovetail.contract.internal.io.FileLayout;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.format.BoundaryOrder;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Holds page indexes and bloom filters against the pages and their values. */
final class IndexCheck {
  private IndexCheck() {}

  static void checkPageIndex(
      FileLayout layout,
      ColumnChunk chunk,
      List<FileLayout.Page> pages,
      List<Stretch> values,
      Faults faults)
      throws IOException {
    if (chunk.isSetOffset_index_offset()) {
      checkOffsetIndex(layout.offsetIndex(chunk), pages, values, faults.in("offset index"));
    }
    if (chunk.isSetColumn_index_offset()) {
      faults.require(chunk.isSetOffset_index_offset(), "a column index lacks its offset index");
      checkColumnIndex(layout.columnIndex(chunk), values, faults.in("column index"));
    }
  }

  private static void checkOffsetIndex(
      OffsetIndex index, List<FileLayout.Page> pages, List<Stretch> values, Faults faults) {
    List<PageLocation> locations = new ArrayList<>();
    long row = 0;
    for (int i = 0; i < pages.size(); i++) {
      faults.require(values.get(i).startsRow(), "a page starts inside a row");
      locations.add(new PageLocation(pages.get(i).offset(), pages.get(i).size(), row));
      row += Table.rowCount(values.get(i).cells());
    }
    faults.requireEqual(index.page_locations, locations, "page_locations");
    StatisticsCheck.checkIfListed(
        index.unencoded_byte_array_data_bytes,
        values.stream().map(Stretch::valueBytes).toList(),
        "unencoded_byte_array_data_bytes",
        faults);
  }

  private static void checkColumnIndex(ColumnIndex index, List<Stretch> pages, Faults faults) {
    if (!faults.requireEqual(
            index.null_pages,
            pages.stream().map(page -> page.nulls() == page.cells().size()).toList(),
            "null_pages")
        || !faults.require(
            index.min_values.size() == pages.size() && index.max_values.size() == pages.size(),
            "a list of bounds has the wrong length")) {
      return;
    }
    StatisticsCheck.checkIfListed(
        index.null_counts, pages.stream().map(Stretch::nulls).toList(), "null_counts", faults);
    StatisticsCheck.checkIfListed(
        index.nan_counts, pages.stream().map(Stretch::nans).toList(), "nan_counts", faults);
    StatisticsCheck.checkIfListed(
        index.repetition_level_histograms,
        pages.stream().flatMap(page -> page.repetitionHistogram().stream()).toList(),
        "repetition_level_histograms",
        faults);
    StatisticsCheck.checkIfListed(
        index.definition_level_histograms,
        pages.stream().flatMap(page -> page.definitionHistogram().stream()).toList(),
        "definition_level_histograms",
        faults);
    List<Binary> lows = new ArrayList<>();
    List<Binary> highs = new ArrayList<>();
    for (int i = 0; i < pages.size(); i++) {
      if (!index.null_pages.get(i)) {
        byte[] min = Binary.fromConstantByteBuffer(index.min_values.get(i)).getBytes();
        byte[] max = Binary.fromConstantByteBuffer(index.max_values.get(i)).getBytes();
        StatisticsCheck.checkBound(min, false, false, pages.get(i), faults);
        StatisticsCheck.checkBound(max, true, false, pages.get(i), faults);
        StatisticsCheck.checkFloatRules(min, max, pages.get(i), faults);
        lows.add(PlainValues.encode(min));
        highs.add(PlainValues.encode(max));
      }
    }
    if (index.boundary_order != BoundaryOrder.UNORDERED) {
      Comparator<Binary> ascending = PlainValues.order(pages.get(0).type());
      Comparator<Binary> order =
          index.boundary_order == BoundaryOrder.ASCENDING ? ascending : ascending.reversed();
      faults.require(
          Stream.of(lows, highs)
              .allMatch(bounds -> bounds.stream().sorted(order).toList().equals(bounds)),
          "boundary_order is wrong");
    }
  }

  static void checkBloomFilter(FileLayout layout, ColumnChunk chunk, Stretch values, Faults faults)
      throws IOException {
    if (!chunk.meta_data.isSetBloom_filter_offset()) {
      return;
    }
    FileLayout.StoredFilter stored = layout.bloomFilter(chunk);
    faults.requireEqual(
        chunk.meta_data.bloom_filter_length, stored.length(), "bloom_filter_length");
    faults.require(
        Integer.bitCount(stored.bitsetBytes()) == 1 && stored.bitsetBytes() >= 32,
        "the bloom filter's size is no power of two");
    // The specification gives booleans no hash, and no reader probes their filters.
    if (values.type().getPrimitiveTypeName() != PrimitiveTypeName.BOOLEAN) {
      BloomFilter filter = stored.filter();
      faults.require(
          values.values().allMatch(value -> filter.findHash(filter.hash(value))),
          "the bloom filter leaves out a value");
    }
  }
}

package dev.dovetail.contract.internal.check;

import dev.dovetail.contract.internal.data.Cell;
import dev.dovetail.contract.internal.data.PlainValues;
import dev.dovetail.contract.internal.data.Table;
import dev.dovetail.contract.internal.io.FileLayout;
import dev.dovetail.contract.internal.io.ParquetJavaReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.SortingColumn;
import org.apache.parquet.io.api.Binary;

/** Finds every claim in a file that is false, and every layout that a common reader trips on. */
public final class StructureCheck {
  private static final int TRINO_FOOTER_LIMIT = 15 << 20;
  private static final int SPLITS = 12;

  private StructureCheck() {}

  public static List<String> faults(Path file) throws IOException {
    Faults faults = new Faults(String.valueOf(file.getFileName()), new LinkedHashSet<>());
    FileLayout layout = FileLayout.of(file);
    FileMetaData footer = layout.footer();
    long rows = footer.row_groups.stream().mapToLong(group -> group.num_rows).sum();
    faults.require(
        layout.bytes().length - layout.footerStart() <= TRINO_FOOTER_LIMIT,
        "the footer is over 15 MB");
    faults.requireEqual(footer.version, 1, "version");
    faults.requireEqual(footer.num_rows, rows, "num_rows");
    faults.requireEqual(
        footer.getColumn_ordersSize(),
        footer.schema.stream().filter(SchemaElement::isSetType).count(),
        "the length of column_orders");
    faults.require(
        String.valueOf(footer.created_by)
            .matches("\\S+ version \\d+\\.\\d+\\.\\d+\\S* \\(build .+\\)"),
        "created_by is not 'NAME version X.Y.Z (build H)'");
    if (faults.require(
        footer.row_groups.stream().allMatch(group -> group.num_rows > 0),
        "a row group holds no rows")) {
      List<Table> groups = ParquetJavaReader.rowGroups(file);
      for (int i = 0; i < groups.size(); i++) {
        checkRowGroup(layout, i, groups.get(i), faults.in("row group " + i));
      }
    }
    faults.requireEqual(
        rowsOverSplits(file, layout.bytes().length), rows, "the row count over small splits");
    return List.copyOf(faults.found());
  }

  private static long rowsOverSplits(Path file, long length) throws IOException {
    long rows = 0;
    for (int i = 0; i < SPLITS; i++) {
      rows += ParquetJavaReader.rowsInSplit(file, length * i / SPLITS, length * (i + 1) / SPLITS);
    }
    return rows;
  }

  private static void checkRowGroup(FileLayout layout, int ordinal, Table rows, Faults faults)
      throws IOException {
    RowGroup group = layout.footer().row_groups.get(ordinal);
    long start = FileLayout.start(group.columns.get(0));
    long end = start;
    long uncompressed = 0;
    List<ColumnDescriptor> columns = rows.schema().getColumns();
    for (int i = 0; i < columns.size(); i++) {
      ColumnChunk chunk = group.columns.get(i);
      Faults here = faults.in(String.join(".", columns.get(i).getPath()));
      here.requireEqual(FileLayout.start(chunk), end, "the chunk's start");
      end += chunk.meta_data.total_compressed_size;
      uncompressed += chunk.meta_data.total_uncompressed_size;
      checkChunk(layout, chunk, new Stretch(columns.get(i), rows.columns().get(i)), here);
    }
    faults.requireEqual(group.file_offset, start, "file_offset");
    faults.requireEqual(group.total_compressed_size, end - start, "total_compressed_size");
    faults.requireEqual(group.total_byte_size, uncompressed, "total_byte_size");
    faults.require(!group.isSetOrdinal() || group.ordinal == ordinal, "the ordinal is wrong");
    if (group.getSorting_columnsSize() > 0) {
      faults.require(
          isSorted(group.sorting_columns, rows),
          "sorting_columns claims an order that the rows lack");
    }
  }

  private static void checkChunk(FileLayout layout, ColumnChunk chunk, Stretch whole, Faults faults)
      throws IOException {
    List<FileLayout.Page> pages = layout.pages(chunk);
    PageCheck.checkFraming(chunk, whole.column(), pages, faults);
    List<FileLayout.Page> dataPages = pages.stream().filter(page -> !page.isDictionary()).toList();
    if (!faults.requireEqual(chunk.meta_data.num_values, whole.cells().size(), "num_values")
        || !faults.requireEqual(
            dataPages.stream().mapToLong(FileLayout.Page::valueCount).sum(),
            whole.cells().size(),
            "the sum of the pages' num_values")) {
      return;
    }
    List<Stretch> parts = whole.split(dataPages);
    for (int i = 0; i < parts.size(); i++) {
      PageCheck.checkHeader(dataPages.get(i).header(), parts.get(i), faults.in("a page header"));
    }
    StatisticsCheck.checkChunk(chunk.meta_data, whole, faults);
    IndexCheck.checkPageIndex(layout, chunk, dataPages, parts, faults);
    IndexCheck.checkBloomFilter(layout, chunk, whole, faults);
  }

  private static boolean isSorted(List<SortingColumn> keys, Table rows) {
    Comparator<Integer> order = Comparator.comparingInt(unused -> 0);
    for (SortingColumn key : keys) {
      if (key.column_idx >= rows.columns().size()) {
        return false;
      }
      Comparator<Binary> values =
          PlainValues.order(rows.schema().getColumns().get(key.column_idx).getPrimitiveType());
      values = key.descending ? values.reversed() : values;
      Comparator<Binary> withNulls =
          key.nulls_first ? Comparator.nullsFirst(values) : Comparator.nullsLast(values);
      List<Cell> cells = rows.columns().get(key.column_idx);
      order =
          order.thenComparing(
              (a, b) -> withNulls.compare(cells.get(a).value(), cells.get(b).value()));
    }
    List<Integer> positions = IntStream.range(0, rows.rowCount()).boxed().toList();
    return positions.stream().sorted(order).toList().equals(positions);
  }
}

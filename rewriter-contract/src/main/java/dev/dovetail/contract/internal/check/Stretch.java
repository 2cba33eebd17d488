package dev.dovetail.contract.internal.check;

import dev.dovetail.contract.internal.data.Cell;
import dev.dovetail.contract.internal.data.PlainValues;
import dev.dovetail.contract.internal.io.FileLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType;

/** The cells of a chunk or page, and the true statistics that follow from them. */
record Stretch(ColumnDescriptor column, List<Cell> cells) {
  PrimitiveType type() {
    return column.getPrimitiveType();
  }

  List<Stretch> split(List<FileLayout.Page> pages) {
    List<Stretch> parts = new ArrayList<>();
    int start = 0;
    for (FileLayout.Page page : pages) {
      parts.add(new Stretch(column, cells.subList(start, start + page.valueCount())));
      start += page.valueCount();
    }
    return parts;
  }

  Stream<Binary> values() {
    return cells.stream().map(Cell::value).filter(Objects::nonNull);
  }

  long nulls() {
    return cells.size() - values().count();
  }

  long nans() {
    return values().filter(value -> PlainValues.isNaN(type(), value)).count();
  }

  long valueBytes() {
    return values().mapToLong(Binary::length).sum();
  }

  boolean startsRow() {
    return cells.isEmpty() || cells.get(0).repetition() == 0;
  }

  List<Long> repetitionHistogram() {
    return histogram(column.getMaxRepetitionLevel(), Cell::repetition);
  }

  List<Long> definitionHistogram() {
    return histogram(column.getMaxDefinitionLevel(), Cell::definition);
  }

  private List<Long> histogram(int maxLevel, Function<Cell, Integer> level) {
    long[] counts = new long[maxLevel + 1];
    cells.forEach(cell -> counts[level.apply(cell)]++);
    return Arrays.stream(counts).boxed().toList();
  }
}

package dev.dovetail.contract.internal.data;

import dev.dovetail.format.values.RowSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/** Rows held as one list of cells for each leaf column. */
public record Table(MessageType schema, List<List<Cell>> columns) {
  /** The value of a flat table at one place, in a type that {@link PlainValues#encode} takes. */
  public interface Contents {
    @Nullable Object at(int row, int column);
  }

  public static MessageType parseSchema(String fields) {
    return MessageTypeParser.parseMessageType("message m {" + fields + "}");
  }

  /** A table without repeated fields, such as {@code "optional int64 id;"}. */
  public static Table flat(String fields, int rows, Contents contents) {
    Table table = empty(parseSchema(fields));
    for (int column = 0; column < table.columns.size(); column++) {
      int defined = table.schema.getColumns().get(column).getMaxDefinitionLevel();
      for (int row = 0; row < rows; row++) {
        Object value = contents.at(row, column);
        table
            .columns
            .get(column)
            .add(
                value == null
                    ? new Cell(0, 0, null)
                    : new Cell(0, defined, PlainValues.encode(value)));
      }
    }
    return table;
  }

  /** A table whose columns can be added to. */
  public static Table empty(MessageType schema) {
    return new Table(
        schema,
        Stream.<List<Cell>>generate(ArrayList::new).limit(schema.getColumns().size()).toList());
  }

  public static Table concat(List<Table> parts) {
    Table whole = empty(parts.get(0).schema);
    for (Table part : parts) {
      for (int column = 0; column < whole.columns.size(); column++) {
        whole.columns.get(column).addAll(part.columns.get(column));
      }
    }
    return whole;
  }

  public Table without(RowSet deleted) {
    Table left = empty(schema);
    for (int column = 0; column < columns.size(); column++) {
      int row = 0;
      for (List<Cell> cells : rows(column)) {
        if (!deleted.contains(row++)) {
          left.columns.get(column).addAll(cells);
        }
      }
    }
    return left;
  }

  public int rowCount() {
    return rowCount(columns.get(0));
  }

  public static int rowCount(List<Cell> cells) {
    return (int) cells.stream().filter(cell -> cell.repetition() == 0).count();
  }

  /** A column's cells, row by row. */
  public List<List<Cell>> rows(int column) {
    List<Cell> cells = columns.get(column);
    List<List<Cell>> rows = new ArrayList<>();
    for (int start = 0, end = 1; end <= cells.size(); end++) {
      if (end == cells.size() || cells.get(end).repetition() == 0) {
        rows.add(cells.subList(start, end));
        start = end;
      }
    }
    return rows;
  }

  /** A column's values as Java objects, nulls included. */
  public List<@Nullable Object> values(int column) {
    PrimitiveType type = schema.getColumns().get(column).getPrimitiveType();
    List<@Nullable Object> values = new ArrayList<>();
    for (Cell cell : columns.get(column)) {
      Binary value = cell.value();
      values.add(value == null ? null : PlainValues.decode(type, value));
    }
    return values;
  }

  /** The first place where another table's levels or bits are not this one's. */
  public Optional<String> differenceFrom(Table expected) {
    if (columns.size() != expected.columns.size()) {
      return Optional.of(columns.size() + " columns instead of " + expected.columns.size());
    }
    for (int column = 0; column < columns.size(); column++) {
      List<Cell> found = columns.get(column);
      List<Cell> wanted = expected.columns.get(column);
      ColumnDescriptor name = schema.getColumns().get(column);
      for (int i = 0; i < Math.min(found.size(), wanted.size()); i++) {
        if (!found.get(i).equals(wanted.get(i))) {
          return Optional.of(
              name + ": entry " + i + " is " + found.get(i) + " instead of " + wanted.get(i));
        }
      }
      if (found.size() != wanted.size()) {
        return Optional.of(name + ": " + found.size() + " entries instead of " + wanted.size());
      }
    }
    return Optional.empty();
  }

  @Override
  public String toString() {
    return rowCount() + " rows of " + schema;
  }
}

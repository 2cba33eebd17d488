package dev.dovetail.contract.internal.check;

import dev.dovetail.contract.internal.data.Dice;
import dev.dovetail.contract.internal.data.Table;
import dev.dovetail.contract.internal.io.DuckDb;
import dev.dovetail.contract.internal.io.FileLayout;
import dev.dovetail.contract.internal.io.InputFormat;
import dev.dovetail.contract.internal.io.ParquetJavaWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Checks that DuckDB reads the outputs as it reads a plain file that it cannot prune. */
public final class DuckDbCheck {
  private static final InputFormat BARE =
      InputFormat.USUAL
          .withCodec(CompressionCodecName.UNCOMPRESSED)
          .withValues(InputFormat.Values.PLAIN)
          .withExtras();
  private static final int PROBES = 3;

  private DuckDbCheck() {}

  /** The rows are those that the outputs should hold, and {@code scratch} is a file to create. */
  public static List<String> faults(
      DuckDb duckDb, List<Path> inputs, List<Path> outputs, Table rows, Path scratch, Dice dice)
      throws IOException, SQLException {
    Faults faults = new Faults("DuckDB", new LinkedHashSet<>());
    String reference = DuckDb.scan(List.of(ParquetJavaWriter.write(scratch, rows, BARE)));
    revealIntervals(scratch);
    // DuckDB refuses two encodings. A rewrite may only copy the first, but can be asked for the
    // second.
    Set<String> unreadable =
        fieldsWith(
            Encoding.DELTA_LENGTH_BYTE_ARRAY,
            leaf ->
                leaf.getLogicalTypeAnnotation()
                    instanceof LogicalTypeAnnotation.DecimalLogicalTypeAnnotation,
            rows.schema(),
            inputs);
    unreadable.addAll(
        fieldsWith(
            Encoding.BYTE_STREAM_SPLIT,
            leaf ->
                leaf.asPrimitiveType().getPrimitiveTypeName()
                    == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY,
            rows.schema(),
            outputs));
    List<Type> fields =
        rows.schema().getFields().stream()
            .filter(field -> !unreadable.contains(field.getName()))
            .toList();
    if (fields.isEmpty()) {
      return List.of();
    }
    String select =
        fields.stream()
            .map(Type::getName)
            .collect(Collectors.joining(", ", "SELECT row(", ")::VARCHAR FROM "));
    for (String filter : filters(duckDb, reference, fields, dice)) {
      List<@Nullable String> expected = duckDb.query(select + reference + " WHERE " + filter);
      List<@Nullable String> found =
          duckDb.query(select + DuckDb.scan(outputs) + " WHERE " + filter);
      int row = Arrays.mismatch(found.toArray(), expected.toArray());
      Faults here = faults.in("WHERE " + filter);
      if (here.requireEqual(found.size(), expected.size(), "the row count") && row >= 0) {
        here.requireEqual(found.get(row), expected.get(row), "row " + row);
      }
    }
    return List.copyOf(faults.found());
  }

  /** Removes the logical type that parquet-java gives an INTERVAL, for which DuckDB reads nulls. */
  public static void revealIntervals(Path file) throws IOException {
    FileLayout.editFooter(
        file,
        footer ->
            footer.schema.stream()
                .filter(field -> field.converted_type == ConvertedType.INTERVAL)
                .forEach(SchemaElement::unsetLogicalType));
  }

  private static List<String> filters(DuckDb duckDb, String reference, List<Type> fields, Dice dice)
      throws SQLException {
    List<String> filters = new ArrayList<>(List.of("true"));
    List<Type> flat =
        fields.stream()
            .filter(field -> field.isPrimitive() && !field.isRepetition(Type.Repetition.REPEATED))
            .toList();
    for (int i = 0; i < PROBES && !flat.isEmpty(); i++) {
      Type field = dice.from(flat);
      String name = field.getName();
      // DuckDB looks a FLOAT16 up in a bloom filter by the wrong hash, and so loses its rows.
      String equals =
          LogicalTypeAnnotation.float16Type().equals(field.getLogicalTypeAnnotation())
              ? " >= "
              : " = ";
      List<@Nullable String> literals =
          duckDb.query(
              "SELECT '''' || replace(%1$s::VARCHAR, '''', '''''') || '''::' || typeof(%1$s) FROM %2$s"
                  .formatted(name, reference));
      String literal = literals.isEmpty() ? null : literals.get(dice.below(literals.size()));
      filters.add(
          name
              + (literal == null
                  ? dice.oneOf(" IS NULL", " IS NOT NULL")
                  : dice.oneOf(equals, equals, " <= ", " > ") + literal));
    }
    return filters;
  }

  /** The top-level fields under which some file has a column of a kind in an encoding. */
  private static Set<String> fieldsWith(
      Encoding encoding, Predicate<Type> kind, MessageType schema, List<Path> files)
      throws IOException {
    Set<String> fields = new HashSet<>();
    for (Path file : files) {
      for (RowGroup group : FileLayout.of(file).footer().row_groups) {
        for (ColumnChunk chunk : group.columns) {
          List<String> path = chunk.meta_data.path_in_schema;
          if (chunk.meta_data.encodings.contains(encoding)
              && kind.test(schema.getType(path.toArray(String[]::new)))) {
            fields.add(path.get(0));
          }
        }
      }
    }
    return fields;
  }
}

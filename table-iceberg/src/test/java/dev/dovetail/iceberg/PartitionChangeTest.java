package dev.dovetail.iceberg;

import static dev.dovetail.iceberg.DeleteFiles.row;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.engine.CompactionResult;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdatePartitionSpec;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Term;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.StructLikeWrapper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PartitionChangeTest {
  private static final Schema SCHEMA =
      new Schema(
          required(1, "id", Types.IntegerType.get()),
          optional(2, "name", Types.StringType.get()),
          optional(3, "at", Types.TimestampType.withoutZone()),
          optional(4, "price", Types.DecimalType.of(20, 2)),
          optional(5, "bytes", Types.BinaryType.get()),
          optional(6, "flag", Types.BooleanType.get()),
          optional(7, "uuid", Types.UUIDType.get()),
          optional(
              8,
              "place",
              Types.StructType.of(
                  optional(9, "zone", Types.LongType.get()),
                  optional(10, "note", Types.StringType.get()))));

  @TempDir Path folder;

  private static Record sample(int id) {
    if (id % 11 == 0) {
      return row(SCHEMA, id);
    }
    return row(
        SCHEMA,
        id,
        "é" + id % 3 + "/" + id,
        LocalDateTime.of(1969, 12, 30, 0, 0).plusHours(id),
        BigDecimal.valueOf(37L * id - 900, 2),
        ByteBuffer.wrap(new byte[] {(byte) -(id % 2), (byte) id}),
        id % 2 == 0,
        new UUID(id % 3, 7),
        row(SCHEMA.findType("place").asStructType().asSchema(), id % 5 == 0 ? null : id % 2L));
  }

  /** Files of 20 rows each. */
  private static void append(Table table, int firstId, int files) throws IOException {
    for (int first = firstId; first < firstId + 20 * files; first += 20) {
      List<Record> rows =
          IntStream.range(first, first + 20).mapToObj(PartitionChangeTest::sample).toList();
      Fixtures.append(table, List.of(Fixtures.write(table, rows)));
    }
  }

  private static CompactionResult assertMoved(
      Table table, TableCompaction.Builder compaction, PartitionSpec spec) throws IOException {
    List<String> before = Fixtures.rows(table);
    CompactionResult result = compaction.verify(true).build().plan().execute();
    assertThat(result.skipped()).isEmpty();
    assertThat(Fixtures.rows(table)).isEqualTo(before);
    Set<StructLikeWrapper> seen = new HashSet<>();
    StructLikeWrapper tuples = StructLikeWrapper.forType(spec.partitionType());
    for (DataFile file : Fixtures.files(table)) {
      assertThat(file.specId()).isEqualTo(spec.specId());
      PartitionKey key = new PartitionKey(spec, table.schema());
      StructLikeWrapper stated = null;
      // The stored values, which a scan would replace by the partition's.
      try (CloseableIterable<Record> rows =
          FormatModelRegistry.<Record, Object>readBuilder(
                  FileFormat.PARQUET, Record.class, table.io().newInputFile(file))
              .project(table.schema())
              .build()) {
        for (Record row : rows) {
          key.partition(new InternalRecordWrapper(table.schema().asStruct()).wrap(row));
          stated = tuples.copyFor(key.copy());
          assertThat(stated).isEqualTo(tuples.copyFor(file.partition()));
        }
      }
      assertThat(seen.add(stated)).as("one file for each partition").isTrue();
    }
    return result;
  }

  static Stream<List<Term>> newSpecs() {
    return Stream.of(
        List.of(Expressions.bucket("id", 4), Expressions.day("at")),
        List.of(Expressions.truncate("name", 2), Expressions.ref("flag")),
        List.of(Expressions.truncate("price", 1000), Expressions.truncate("bytes", 1)),
        List.of(Expressions.bucket("uuid", 5), Expressions.bucket("price", 2)),
        List.of(Expressions.ref("place.zone"), Expressions.month("at")));
  }

  @ParameterizedTest
  @MethodSource("newSpecs")
  void splitsOldFilesIntoThePartitionsThatIcebergGivesTheirRows(List<Term> fields)
      throws IOException {
    Table table = Fixtures.table(folder, SCHEMA).create();
    append(table, 0, 5);
    DeleteFiles.deleteKeys(table, List.of(row(SCHEMA.select("id"), 13)));
    UpdatePartitionSpec update = table.updateSpec();
    fields.forEach(update::addField);
    update.commit();

    assertMoved(table, TableCompaction.builder(table), table.spec());

    assertThat(Fixtures.files(table)).hasSizeGreaterThan(2);
    assertThat(Fixtures.compact(table).snapshotIds()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "2"})
  void copiesFilesWhoseOldPartitionImpliesTheNew(String version) throws IOException {
    PartitionSpec fine =
        PartitionSpec.builderFor(Fixtures.SIMPLE).truncate("id", 10).alwaysNull("name").build();
    Table table =
        Fixtures.table(folder, Fixtures.SIMPLE)
            .withPartitionSpec(fine)
            .withProperty("format-version", version)
            .create();
    Fixtures.appendFiles(table, 0, 6, 5);
    table.updateSpec().removeField("name_null").commit();

    CompactionResult result =
        assertMoved(
            table, TableCompaction.builder(table).option("rewrite-all", "true"), table.spec());

    assertThat(Fixtures.files(table)).hasSize(3);
    assertThat(result.bytesByTier()).containsOnlyKeys("page");
  }

  @Test
  void transformsAnIdentityValueOfAColumnThatWasWidened() throws IOException {
    Table table =
        Fixtures.table(folder, SCHEMA)
            .withPartitionSpec(PartitionSpec.builderFor(SCHEMA).identity("id").build())
            .create();
    for (int id = -3; id < 3; id++) {
      Fixtures.append(table, List.of(Fixtures.write(table, List.of(sample(id)))));
    }
    table.updateSchema().updateColumn("id", Types.LongType.get()).commit();
    table.updateSpec().removeField("id").addField(Expressions.truncate("id", 10)).commit();

    assertMoved(table, TableCompaction.builder(table), table.spec());

    assertThat(Fixtures.files(table))
        .extracting(file -> file.partition().get(0, Long.class))
        .containsExactlyInAnyOrder(-10L, 0L);
  }

  @Test
  void partitionsByAColumnThatOldFilesLack() throws IOException {
    Table table = Fixtures.table(folder, SCHEMA).create();
    append(table, 0, 5);
    table.updateSchema().addColumn("region", Types.StringType.get()).commit();
    table.updateSpec().addField("region").commit();

    assertMoved(table, TableCompaction.builder(table), table.spec());

    assertThat(Fixtures.files(table)).hasSize(1);
  }

  @Test
  void writesToAnOlderSpecWhenAsked() throws IOException {
    PartitionSpec byFlag = PartitionSpec.builderFor(SCHEMA).identity("flag").build();
    Table table = Fixtures.table(folder, SCHEMA).withPartitionSpec(byFlag).create();
    int older = table.spec().specId();
    table.updateSpec().removeField("flag").commit();
    append(table, 0, 5);

    assertMoved(
        table,
        TableCompaction.builder(table).option("output-spec-id", "" + older),
        table.specs().get(older));

    assertThat(Fixtures.files(table)).hasSize(3);
  }
}

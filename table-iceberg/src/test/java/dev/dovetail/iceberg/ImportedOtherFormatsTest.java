package dev.dovetail.iceberg;

import static dev.dovetail.iceberg.Fixtures.*;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.orc.storage.ql.exec.vector.ColumnVector;
import org.apache.orc.storage.ql.exec.vector.ListColumnVector;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.MapColumnVector;
import org.apache.orc.storage.ql.exec.vector.StructColumnVector;
import org.apache.orc.storage.ql.exec.vector.VectorizedRowBatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** ORC and Avro files without field ids, from those formats' own writers. Every number is 7. */
class ImportedOtherFormatsTest {
  private static final List<String> NAMES = List.of("id", "place", "zip", "price", "count");
  private static final Schema SCHEMA =
      new Schema(
          optional(1, "id", Types.LongType.get()),
          optional(2, "place", struct(5, "zip")),
          optional(3, "items", Types.ListType.ofOptional(6, struct(7, "price"))),
          optional(
              4,
              "stock",
              Types.MapType.ofOptional(8, 9, Types.LongType.get(), struct(10, "count"))));

  private static final String ORC =
      "struct<id:bigint,place:struct<zip:bigint>,items:array<struct<price:bigint>>,"
          + "stock:map<bigint,struct<count:bigint>>>";

  private static final String AVRO =
      """
      {"type": "record", "name": "row", "fields": [
        {"name": "id", "type": "long"},
        {"name": "place", "type": ["null",
          {"type": "record", "name": "p", "fields": [{"name": "zip", "type": "long"}]}]},
        {"name": "items", "type": {"type": "array", "items":
          {"type": "record", "name": "i", "fields": [{"name": "price", "type": "long"}]}}},
        {"name": "stock", "type": {"type": "array", "logicalType": "map", "items":
          {"type": "record", "name": "entry", "fields": [
            {"name": "key", "type": "long"},
            {"name": "value", "type":
              {"type": "record", "name": "s", "fields": [{"name": "count", "type": "long"}]}}]}}}]}
      """;

  private static final String AVRO_ROW =
      """
      {"id": 7, "place": {"p": {"zip": 7}}, "items": [{"price": 7}],
       "stock": [{"key": 7, "value": {"count": 7}}]}
      """;

  @TempDir Path folder;

  static Stream<Arguments> formatsAndNames() {
    return Stream.of(FileFormat.ORC, FileFormat.AVRO)
        .flatMap(format -> NAMES.stream().map(name -> Arguments.of(format, name)));
  }

  @ParameterizedTest
  @MethodSource("formatsAndNames")
  void aFieldInAnotherCaseIsSkippedUntilTheMappingHasIt(FileFormat format, String name)
      throws IOException {
    Table table = ImportedFiles.withNameMapping(table(folder, SCHEMA).create());
    String other = capitalized(name);
    appendWith(table, format, name, other);

    assertSkipped(table, other);

    String mapping = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    table
        .updateProperties()
        .set(
            TableProperties.DEFAULT_NAME_MAPPING,
            mapping.replace('"' + name + '"', '"' + name + "\", \"" + other + '"'))
        .commit();
    assertThat(compact(table).skipped()).isEmpty();
    assertThat(files(table)).hasSize(1);
    assertThat(rows(table)).hasSize(5).containsOnly("[7, [7], [Record(7)], {7=Record(7)}]");
  }

  @ParameterizedTest
  @EnumSource(names = {"ORC", "AVRO"})
  void withoutAMappingTheTablesNamesCount(FileFormat format) throws IOException {
    Table table = table(folder, SCHEMA).create();
    appendWith(table, format, "zip", "Zip");

    assertSkipped(table, "place.Zip");
  }

  @ParameterizedTest
  @EnumSource(names = {"ORC", "AVRO"})
  void theCaseOfADroppedColumnDoesNotMatter(FileFormat format) throws IOException {
    Table table = ImportedFiles.withNameMapping(table(folder, SCHEMA).create());
    appendWith(table, format, "id", "ID");
    table.updateSchema().deleteColumn("id").commit();

    assertMerges(table);
  }

  @Test
  void anAvroRecordCountsWhereverItsNameIsUsed() throws IOException {
    Schema schema =
        new Schema(
            optional(1, "home", struct(3, "Zip")),
            optional(
                2,
                "work",
                Types.MapType.ofOptional(4, 5, Types.StringType.get(), struct(6, "zip"))));
    Table table = ImportedFiles.withNameMapping(table(folder, schema).create());
    String avro =
        """
        {"type": "record", "name": "row", "namespace": "shop", "fields": [
          {"name": "home", "type":
            {"type": "record", "name": "p", "fields": [{"name": "Zip", "type": "long"}]}},
          {"name": "work", "type": {"type": "map", "values": "p"}}]}
        """;
    String row = "{\"home\": {\"Zip\": 7}, \"work\": {\"a\": {\"Zip\": 7}}}";
    appendFive(table, FileFormat.AVRO, path -> writeAvro(path, avro, row));

    assertSkipped(table, "work.value.Zip");
  }

  private static void assertSkipped(Table table, String column) throws IOException {
    assertThat(TableCompaction.builder(table).build().plan().estimate().skipped()).hasSize(5);
    assertThat(compact(table).skipped())
        .hasSize(5)
        .allMatch(skip -> skip.reason().contains(column + " is in another letter case"));
    assertThat(files(table)).hasSize(5);
  }

  private static Types.StructType struct(int id, String name) {
    return Types.StructType.of(optional(id, name, Types.LongType.get()));
  }

  private static String capitalized(String name) {
    return Character.toUpperCase(name.charAt(0)) + name.substring(1);
  }

  private interface RowWriter {
    void write(Path path) throws IOException;
  }

  private void appendWith(Table table, FileFormat format, String name, String spelling)
      throws IOException {
    appendFive(
        table,
        format,
        path -> {
          if (format == FileFormat.ORC) {
            writeOrc(path, ORC.replace(name, spelling));
          } else {
            writeAvro(path, AVRO.replace(name, spelling), AVRO_ROW.replace(name, spelling));
          }
        });
  }

  private void appendFive(Table table, FileFormat format, RowWriter writer) throws IOException {
    List<DataFile> files = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      Path path = folder.resolve(format.addExtension("imported-" + i));
      writer.write(path);
      files.add(
          DataFiles.builder(table.spec())
              .withPath(path.toString())
              .withRecordCount(1)
              .withFileSizeInBytes(Files.size(path))
              .build());
    }
    append(table, files);
  }

  private static void writeAvro(Path path, String schema, String row) throws IOException {
    org.apache.avro.Schema type = new org.apache.avro.Schema.Parser().parse(schema);
    try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>(type))) {
      writer.create(type, path.toFile());
      writer.append(
          new GenericDatumReader<>(type).read(null, DecoderFactory.get().jsonDecoder(type, row)));
    }
  }

  private static void writeOrc(Path path, String schema) throws IOException {
    TypeDescription type = TypeDescription.fromString(schema);
    try (Writer writer =
        OrcFile.createWriter(
            new org.apache.hadoop.fs.Path(path.toUri()),
            OrcFile.writerOptions(new Configuration()).setSchema(type))) {
      VectorizedRowBatch batch = type.createRowBatch();
      Stream.of(batch.cols).forEach(ImportedOtherFormatsTest::fill);
      batch.size = 1;
      writer.addRowBatch(batch);
    }
  }

  private static void fill(ColumnVector column) {
    if (column instanceof StructColumnVector struct) {
      fill(struct.fields[0]);
    } else if (column instanceof ListColumnVector list) {
      list.lengths[0] = 1;
      fill(list.child);
    } else if (column instanceof MapColumnVector map) {
      map.lengths[0] = 1;
      fill(map.keys);
      fill(map.values);
    } else {
      ((LongColumnVector) column).vector[0] = 7;
    }
  }
}

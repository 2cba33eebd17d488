package dev.dovetail.stores;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dovetail.catalog.Stores;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.io.DelegateFileIO;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class S3TableTest {
  private final S3Server s3 = S3Server.shared();
  private final String bucket = s3.newBucket();
  private final Map<String, String> settings = s3.properties();

  @TempDir Path folder;
  private JdbcCatalog catalog;

  private Catalog.TableBuilder newTable(String scheme) {
    Map<String, String> properties = s3.stockProperties();
    properties.put("warehouse", scheme + "://" + bucket + "/warehouse");
    catalog = Tables.sqlite(folder.resolve("catalog.db"), properties);
    settings.put("uri", "sqlite:///" + folder.resolve("catalog.db"));
    return catalog.buildTable(Tables.NAME, Tables.SCHEMA);
  }

  @AfterEach
  void close() {
    s3.relay().reset(0);
    catalog.close();
  }

  private Run compact(long delayMillis, Object... options) {
    s3.relay().reset(delayMillis);
    return Run.of("compact", "--table", "db.t", Run.flags(settings), List.of(options));
  }

  /** The methods of the requests for each file. */
  private List<List<String>> requestsFor(List<String> files) {
    List<String> requests = s3.relay().requests();
    return files.stream()
        .map(
            file ->
                requests.stream()
                    .filter(request -> request.endsWith(file.substring(file.lastIndexOf('/'))))
                    .map(request -> request.substring(0, request.indexOf(' ')))
                    .toList())
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"s3", "s3a"})
  void aTableIsCompactedWithPyicebergsKeysAlone(String scheme) throws Exception {
    Table table = Tables.fill(newTable(scheme).create(), 5, 20, 1);

    Tables.assertCompacts(table, () -> compact(0, "--verify"));

    assertThat(Tables.files(table).get(0)).startsWith(scheme + "://" + bucket);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aSmallInputCostsOneGet(boolean tableNamesItsCodec) throws IOException {
    Table table = Tables.fill(newTable("s3").create(), 6, 20, 1);
    Tables.fill(table, 1, 40_000, 1);
    if (!tableNamesItsCodec) {
      table.updateProperties().remove("write.parquet.compression-codec").commit();
    }
    List<String> inputs = Tables.files(table);

    compact(0).succeeds();

    assertThat(requestsFor(inputs)).hasSize(7).containsOnly(List.of("GET"));
    assertThat(Tables.files(table)).hasSize(1);
  }

  @Test
  void equalityDeletesCostNoSecondGet() throws IOException {
    Table table = Tables.fill(newTable("s3").create(), 5, 8000, 1);
    Schema key = Tables.SCHEMA.select("id");
    EqualityDeleteWriter<Record> deletes =
        new GenericFileWriterFactory.Builder(table)
            .equalityFieldIds(new int[] {1})
            .equalityDeleteRowSchema(key)
            .build()
            .newEqualityDeleteWriter(
                OutputFileFactory.builderFor(table, 1, 0).build().newOutputFile(),
                table.spec(),
                null);
    try (deletes) {
      LongStream.range(0, 5)
          .forEach(file -> deletes.write(GenericRecord.create(key).copy("id", file * 8000)));
    }
    table.newRowDelta().addDeletes(deletes.toDeleteFile()).commit();
    List<String> inputs = Tables.files(table);

    JsonNode result = compact(0, "--json").succeeds().json();

    assertThat(requestsFor(inputs)).hasSize(5).containsOnly(List.of("GET"));
    assertThat(result.get("rows_after").intValue()).isEqualTo(39_995);
  }

  @ParameterizedTest
  @ValueSource(strings = {"512m", "6m"})
  void aLargeInputIsReadInFewRangesEvenIfItsRowGroupIsCutUp(String target) throws IOException {
    Table table = Tables.fill(newTable("s3").create(), 1, 380_000, 1);
    List<String> inputs = Tables.files(table);
    assertThat(table.io().newInputFile(inputs.get(0)).getLength()).isGreaterThan(16 << 20);

    JsonNode result =
        compact(0, "--target-file-size", target, "--option", "rewrite-all=true", "--json")
            .succeeds()
            .json();

    assertThat(requestsFor(inputs).get(0)).containsOnly("GET").hasSizeBetween(2, 4);
    assertThat(result.get("rows_after").intValue()).isEqualTo(380_000);
    assertThat(Tables.files(table).size() > 1).isEqualTo(target.equals("6m"));
  }

  @Test
  void moreRequestsOverlapThanTheSdksDefaultPoolHolds() throws IOException {
    Tables.fill(newTable("s3").create(), 70, 2, 1);

    compact(700).succeeds();

    assertThat(s3.relay().mostAtOnce()).isGreaterThan(50);
  }

  @Test
  void aBrokenConnectionIsTriedAgain() throws Exception {
    Table table = Tables.fill(newTable("s3").create(), 5, 500, 1);
    List<String> inputs = Tables.files(table);
    List<String> before = Tables.rows(table);
    s3.relay().cutOnce(request -> request.startsWith("GET") && request.endsWith(".parquet"));

    compact(0).succeeds();

    assertThat(requestsFor(inputs)).contains(List.of("GET", "GET"));
    assertThat(Tables.rows(table)).isEqualTo(before);
  }

  @Test
  void aMissingInputIsNamedAndLeavesNoOutput() throws IOException {
    Table table = Tables.fill(newTable("s3").create(), 5, 20, 1);
    String lost = Tables.files(table).get(4);
    table.io().deleteFile(lost);
    List<String> before = s3.keys(bucket);

    compact(0).fails(lost);

    assertThat(s3.keys(bucket)).isEqualTo(before);
  }

  @Test
  void aWrongKeyIsReportedButNotPrinted() {
    Tables.fill(newTable("s3").create(), 5, 20, 1);
    settings.put("s3.secret-access-key", "hunter2");

    compact(0).fails("db.t", "403");
    assertThat(compact(0, "--verbose").err()).contains("S3Exception").doesNotContain("hunter2");
  }

  @Test
  void anInspectionAsksOnceForEachFooter() throws IOException {
    Table table = Tables.fill(newTable("s3").create(), 3, 30_000, 1);
    List<String> files = Tables.files(table);
    s3.relay().reset(0);

    JsonNode report =
        Run.of("inspect", "--table", "db.t", Run.flags(settings), "--json").succeeds().json();

    assertThat(requestsFor(files)).containsOnly(List.of("GET"));
    assertThat(report.get("rows").intValue()).isEqualTo(90_000);
    assertThat(report.get("fix_command").textValue())
        .contains("s3.secret-access-key=***")
        .doesNotContain(S3Server.SECRET_KEY);
  }

  @Test
  void aPathTableOnS3IsReadButTakesNoCommit() throws IOException {
    Table table = Tables.fill(newTable("s3").create(), 5, 20, 1);
    String warehouse = "s3://" + bucket + "/by-path";
    TableMetadataParser.write(
        ((HasTableOperations) table).operations().current(),
        table.io().newOutputFile(warehouse + "/db/t/metadata/v2.metadata.json"));
    List<String> before = s3.keys(bucket);
    List<Object> byPath = List.of("--table", warehouse + "/db/t/", Run.flags(s3.properties()));
    List<Object> byHadoopCatalog =
        List.of(
            "--table",
            "db.t",
            Run.flags(s3.properties()),
            Run.flags(Map.of("type", "hadoop", "warehouse", warehouse)));

    for (List<Object> address : List.of(byPath, byHadoopCatalog)) {
      Run.of("compact", address).fails("atomic rename", "in a catalog");
      assertThat(Run.of("inspect", address).succeeds().out()).contains("5 files", "100 rows");
    }
    Run.of("inspect", "--table", table.location(), Run.flags(s3.properties()))
        .fails("a catalog manages this table");
    assertThat(s3.keys(bucket)).isEqualTo(before);
  }

  @Test
  void filesAreDeletedInBulk() throws IOException {
    Table table = Tables.fill(newTable("s3").create(), 3, 2, 1);

    try (DelegateFileIO io = Stores.open(s3.properties())) {
      io.deleteFiles(Tables.files(table));
    }

    assertThat(s3.keys(bucket)).isNotEmpty().noneMatch(key -> key.endsWith(".parquet"));
  }
}

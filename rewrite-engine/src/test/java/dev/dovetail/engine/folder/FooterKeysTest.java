package dev.dovetail.engine.folder;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.dovetail.engine.CompactionResult;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FooterKeysTest extends Fixture {
  private static final String SPARK = "org.apache.spark.";
  private static final String SPARK_SCHEMA = SPARK + "sql.parquet.row.metadata";
  private static final String TWO = "optional int32 id; optional int32 pin;";

  /** JSON with single quotes, which read better in Java. */
  private static String json(String text) {
    return text.replace('\'', '"');
  }

  private static JsonNode tree(String text) throws IOException {
    return new JsonMapper().readTree(json(text));
  }

  private JsonNode key(String name) throws IOException {
    return tree(keys(onlyOutput()).get(name));
  }

  private void keyed(int id, Map<String, String> keys) throws IOException {
    write(id + ".parquet", TWO, keys, of(id));
  }

  private List<String> idsByFile() throws IOException {
    return rowsByFile().stream().map(rows -> String.join("", rows).replace("|null", "")).toList();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void mergesSparkFilesOnlyWithinACalendar(boolean mergeSchemas) throws IOException {
    Map<String, String> legacy =
        Map.of(SPARK + "version", "3.5.1", SPARK + "legacyDateTime", "", SPARK + "timeZone", "UTC");
    keyed(1, Map.of(SPARK + "version", "3.5.1"));
    keyed(2, legacy);
    keyed(3, Map.of(SPARK + "version", "3.5.2"));
    keyed(
        4,
        Map.of(
            SPARK + "version",
            "3.5.1",
            SPARK + "legacyDateTime",
            "",
            SPARK + "timeZone",
            "Asia/Tokyo"));
    keyed(5, Map.of(SPARK + "version", "2.4.8"));
    keyed(6, Map.of(SPARK + "version", "3.0.3"));
    keyed(7, Map.of());
    keyed(8, legacy);
    keyed(9, Map.of(SPARK + "version", "3.5.1", SPARK + "legacyINT96", ""));

    assertThat(run(job().mergeSchemas(mergeSchemas)).warnings()).isEmpty();

    assertThat(idsByFile()).containsExactly("13", "28", "4", "5", "6", "7", "9");
    assertThat(keys(outputs().get(0)))
        .containsEntry(SPARK + "version", "3.5.1")
        .doesNotContainKey(SPARK + "legacyDateTime");
    assertThat(keys(outputs().get(1))).containsAllEntriesOf(legacy);
  }

  @Test
  void mergesHiveFilesOnlyWithinAZoneAndCalendar() throws IOException {
    keyed(1, Map.of("writer.time.zone", "UTC", "writer.date.proleptic", "true"));
    keyed(2, Map.of("writer.time.zone", "Asia/Tokyo", "writer.date.proleptic", "true"));
    keyed(3, Map.of("writer.time.zone", "UTC", "writer.date.proleptic", "false"));
    keyed(4, Map.of("writer.time.zone", "UTC", "writer.date.proleptic", "true"));

    compact();

    assertThat(idsByFile()).containsExactly("14", "2", "3");
    assertThat(keys(outputs().get(1))).containsEntry("writer.time.zone", "Asia/Tokyo");
  }

  @Test
  void aColumnNamedLikeACalendarKeyDoesNotTakeTheKeyAlong() throws IOException {
    write(
        "a.parquet",
        "optional int32 id; optional int32 version; optional int32 zone;",
        Map.of(SPARK + "version", "2.4.8", "writer.time.zone", "UTC"),
        of(1));

    drop("version", "zone");

    assertThat(keys(onlyOutput())).containsKeys(SPARK + "version", "writer.time.zone");
  }

  private static String sparkField(String name, String type, boolean nullable, String metadata) {
    return "{'name':'"
        + name
        + "','type':"
        + type
        + ",'nullable':"
        + nullable
        + ",'metadata':{"
        + metadata
        + "}}";
  }

  private static String sparkStruct(String... fields) {
    return json("{'type':'struct','fields':[" + String.join(",", fields) + "]}");
  }

  @Test
  void keepsApartWhatOnlySparksSchemaTellsApart() throws IOException {
    String id = sparkField("id", "'integer'", true, "");
    String plain = sparkStruct(id, sparkField("pin", "'integer'", true, ""));
    keyed(1, Map.of(SPARK_SCHEMA, plain));
    keyed(
        2, Map.of(SPARK_SCHEMA, sparkStruct(id, sparkField("pin", "'interval month'", true, ""))));
    keyed(
        3,
        Map.of(
            SPARK_SCHEMA,
            sparkStruct(id, sparkField("pin", "'integer'", true, "'comment':'new'"))));

    compact();

    assertThat(idsByFile()).containsExactly("13", "2");
    assertThat(keys(outputs().get(0))).containsEntry(SPARK_SCHEMA, plain);
  }

  @Test
  void rewritesSparksSchemaWithTheFile() throws IOException {
    String list =
        "optional group l (LIST) { repeated group list { optional group element { optional int32 a; %s } } }";
    String a = sparkField("a", "'integer'", true, "");
    String array = "{'type':'array','elementType':%s,'containsNull':true}";
    write(
        "a.parquet",
        "required int32 id;" + list.formatted("optional int32 pin;"),
        Map.of(
            SPARK_SCHEMA,
            sparkStruct(
                sparkField("id", "'integer'", false, "'comment':'key'"),
                sparkField(
                    "l",
                    array.formatted(sparkStruct(a, sparkField("pin", "'integer'", true, ""))),
                    true,
                    ""))),
        of(1));
    write(
        "b.parquet",
        "required int64 id; required int32 age;",
        Map.of(
            SPARK_SCHEMA,
            sparkStruct(
                sparkField("id", "'long'", false, ""),
                sparkField("age", "'interval year'", false, ""))),
        of(2L, 3));

    run(job().mergeSchemas(true).dropColumns(List.of("l.pin")));

    assertThat(key(SPARK_SCHEMA))
        .isEqualTo(
            tree(
                sparkStruct(
                    sparkField("id", "'long'", false, "'comment':'key'"),
                    sparkField("l", array.formatted(sparkStruct(a)), true, ""),
                    sparkField("age", "'interval year'", true, ""))));
  }

  @Test
  void keepsSchemaCopiesWhileTheyHoldAndPrunesOrRemovesThemAfter() throws IOException {
    String avro =
        json("{'type':'record','name':'r','fields':[{'name':'id','type':['null','int']}%s]}");
    Map<String, String> copies =
        Map.of(
            "parquet.avro.schema", avro.formatted(json(",{'name':'pin','type':['null','int']}")),
            "iceberg.schema",
                json("{'type':'struct','fields':[{'id':1,'name':'id'},{'id':2,'name':'pin'}]}"));
    keyed(1, copies);
    keyed(2, copies);

    compact();
    assertThat(keys(onlyOutput())).containsAllEntriesOf(copies);

    out = temp.resolve("dropped");
    assertThat(drop("pin").warnings()).singleElement().asString().contains("iceberg.schema");
    assertThat(keys(onlyOutput()))
        .containsEntry("parquet.avro.schema", avro.formatted(""))
        .doesNotContainKey("iceberg.schema");
  }

  @Test
  void removesAnAvroSchemaWhoseNamedTypeWasDefinedInADroppedField() throws IOException {
    String avro =
        json(
            "{'type':'record','name':'r','fields':[{'name':'a','type':{'type':'enum','name':'E','symbols':['X']}},{'name':'b','type':'E'}]}");
    write(
        "a.parquet",
        "required binary a (ENUM); required binary b (ENUM);",
        Map.of("parquet.avro.schema", avro),
        of("X", "X"));

    drop("a");

    assertThat(keys(onlyOutput())).doesNotContainKey("parquet.avro.schema");
  }

  @Test
  void keepsUnknownKeysOnlyIfAllInputsShareThemAndNoSummaryOfOne() throws IOException {
    keyed(
        1,
        Map.of(
            "owner",
            "sales",
            "batch",
            "1",
            "hoodie_min_record_key",
            "a",
            "notes",
            "pin_max=4711",
            "about",
            "shipping"));
    keyed(
        2,
        Map.of(
            "owner",
            "sales",
            "batch",
            "2",
            "hoodie_min_record_key",
            "a",
            "notes",
            "pin_max=4711",
            "about",
            "shipping",
            "late",
            "x"));

    CompactionResult result = drop("pin");

    assertThat(keys(onlyOutput()))
        .containsEntry("owner", "sales")
        .containsEntry("about", "shipping")
        .doesNotContainKeys("batch", "hoodie_min_record_key", "notes", "late");
    assertThat(result.warnings()).hasSize(4).anyMatch(warning -> warning.contains("batch"));
  }

  @Test
  void keepsAKeyWithoutAValue() throws IOException {
    keyed(1, Collections.singletonMap("flag", null));
    keyed(2, Collections.singletonMap("flag", null));

    compact();

    assertThat(keys(onlyOutput())).containsEntry("flag", null);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ARROW:schema", "pandas", "geo", SPARK_SCHEMA})
  void treatsAnUnreadableKeyAsOpaque(String key) throws IOException {
    keyed(1, Map.of(key, "garbage1"));
    keyed(2, Map.of(key, "garbage2"));
    keyed(3, Map.of(key, "garbage1"));

    compact();
    assertThat(idsByFile()).containsExactly("13", "2");
    assertThat(keys(outputs().get(0))).containsEntry(key, "garbage1");

    out = temp.resolve("dropped");
    assertThat(drop("pin").warnings()).singleElement().asString().contains(key);
    assertThat(keys(outputs().get(0))).doesNotContainKey(key);
  }

  private static Map<String, String> pandas(String index, String idType) {
    return Map.of(
        "pandas",
        json(
            "{'index_columns':["
                + index
                + "],'columns':["
                + "{'name':'id','field_name':'id','pandas_type':'int32','numpy_type':'"
                + idType
                + "','metadata':null},"
                + "{'name':'pin','field_name':'pin','pandas_type':'int32','numpy_type':'int32','metadata':null}]}"));
  }

  private static String range(String name, int start, int stop) {
    return "{'kind':'range','name':"
        + name
        + ",'start':"
        + start
        + ",'stop':"
        + stop
        + ",'step':1}";
  }

  @Test
  void joinsRangeIndexesThatFollowEachOther() throws IOException {
    keyed(1, pandas(range("'row'", 10, 11), "int32"));
    keyed(2, pandas(range("'row'", 11, 12), "int32"));

    compact();

    assertThat(key("pandas").at("/index_columns/0")).isEqualTo(tree(range("'row'", 10, 12)));
  }

  @Test
  void leavesOutWhatASortMakesFalse() throws IOException {
    for (int id = 1; id <= 2; id++) {
      Map<String, String> keys = new HashMap<>(pandas(range("'row'", 9 + id, 10 + id), "int32"));
      keys.putAll(Map.of("app.sorted_by", "id", "resort", "Davos"));
      keyed(id, keys);
    }

    CompactionResult result = run(job().sortOrder("id desc"));

    assertThat(idsByFile()).containsExactly("21");
    assertThat(key("pandas").at("/index_columns/0")).isEqualTo(tree(range("null", 0, 2)));
    assertThat(keys(onlyOutput())).containsKey("resort").doesNotContainKey("app.sorted_by");
    assertThat(result.warnings()).singleElement().asString().contains("app.sorted_by");
  }

  @Test
  void numbersRowsAfreshWhereRangeIndexesDoNot() throws IOException {
    keyed(1, pandas(range("'row'", 0, 1), "int32"));
    keyed(2, pandas(range("'row'", 0, 1), "int32"));

    compact();

    assertThat(key("pandas").at("/index_columns/0")).isEqualTo(tree(range("null", 0, 2)));
  }

  @Test
  void keepsApartFramesWithAnotherIndexOrDtype() throws IOException {
    keyed(1, pandas("", "int32"));
    keyed(2, pandas("'pin'", "int32"));
    keyed(3, pandas("", "Int32"));

    compact();

    assertThat(idsByFile()).containsExactly("1", "2", "3");
  }

  @Test
  void takesADroppedIndexOutOfThePandasKeyAndWidensDtypes() throws IOException {
    keyed(1, pandas("'pin'", "Int32"));
    write("2.parquet", "optional int64 id; optional int32 pin;", pandas("'pin'", "Int64"), of(2L));

    run(job().mergeSchemas(true).dropColumns(List.of("pin")));

    assertThat(key("pandas"))
        .isEqualTo(
            tree(
                "{'index_columns':[],'columns':[{'name':'id','field_name':'id','pandas_type':'int64','numpy_type':'Int64','metadata':null}]}"));
  }

  private void geo(int id, String column) throws IOException {
    String value =
        "{'version':'1.1.0','primary_column':'g','columns':{'g':{'encoding':'WKB',"
            + column
            + "},'h':{'encoding':'WKB','geometry_types':[],"
            + "'covering':{'bbox':{'xmin':['box','xmin']}}}}}";
    write(
        id + ".parquet",
        "optional int32 id; optional binary g; optional binary h; optional group box { optional double xmin; }",
        Map.of("geo", json(value)),
        of(id));
  }

  @Test
  void mergesGeoParquetSummaries() throws IOException {
    geo(
        1,
        "'crs':{'id':4326},'geometry_types':['Point'],'bbox':[0,0,1,1],'orientation':'counterclockwise'");
    geo(2, "'crs':{'id':4326},'geometry_types':['Polygon'],'bbox':[-5,0.5,0.5,9]");

    compact();

    assertThat(key("geo").at("/columns/g"))
        .isEqualTo(
            tree(
                "{'encoding':'WKB','crs':{'id':4326},'geometry_types':['Point','Polygon'],'bbox':[-5.0,0.0,1.0,9.0]}"));
    assertThat(key("geo").at("/columns/h").has("covering")).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"'geometry_types':[]", "'geometry_types':[],'bbox':[170,0,-170,1]"})
  void anUnknownOrWrappingSummaryMakesTheMergedOneUnknown(String summary) throws IOException {
    geo(1, "'geometry_types':['Point'],'bbox':[0,0,1,1]");
    geo(2, summary);
    geo(3, "'geometry_types':['Point'],'bbox':[0,0,1,1]");

    compact();

    assertThat(key("geo").at("/columns/g"))
        .isEqualTo(tree("{'encoding':'WKB','geometry_types':[]}"));
  }

  @Test
  void keepsCoordinateSystemsApartUntilTheirColumnIsDropped() throws IOException {
    geo(1, "'crs':{'id':4326}");
    geo(2, "'crs':{'id':3857}");

    assertThat(mergeSchemas().after().files()).isEqualTo(2);

    out = temp.resolve("dropped");
    drop("g", "box");
    assertThat(key("geo"))
        .isEqualTo(
            tree(
                "{'version':'1.1.0','primary_column':'h','columns':{'h':{'encoding':'WKB','geometry_types':[]}}}"));
  }

  @Test
  void keepsTheKeyThatACoordinateSystemNames() throws IOException {
    MessageType schema =
        Types.buildMessage()
            .optional(PrimitiveTypeName.INT32)
            .named("id")
            .optional(PrimitiveTypeName.BINARY)
            .as(LogicalTypeAnnotation.geometryType("projjson:crs"))
            .named("g")
            .named("m");
    write(
        "a.parquet",
        schema,
        writer -> writer.withExtraMetaData(Map.of("crs", json("{'id':1}"))),
        of(1));
    write(
        "b.parquet",
        schema,
        writer -> writer.withExtraMetaData(Map.of("crs", json("{'id':2}"))),
        of(2));

    drop("id");

    assertThat(outputs()).hasSize(2);
    assertThat(keys(outputs().get(1))).containsEntry("crs", json("{'id':2}"));
  }

  @Test
  void keepsWhatThePandasKeySaysOfAPartitionColumn() throws IOException {
    Map<String, String> keys = pandas("'pin'", "int32");
    write("pin=7/a.parquet", "optional int32 id;", keys, of(1));
    write("pin=7/b.parquet", "optional int32 id;", keys, of(2));

    compact();

    assertThat(key("pandas")).isEqualTo(tree(keys.get("pandas")));
  }
}

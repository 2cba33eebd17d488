package dev.dovetail.engine.folder;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.engine.EngineOptions;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArrowSchemaTest extends Fixture {
  private static final String KEY = "ARROW:schema";
  private static final String TEXT = "optional binary v (STRING);";
  private static final ArrowType INT32 = new ArrowType.Int(32, true);
  private static final ArrowType INT64 = new ArrowType.Int(64, true);
  private static final ArrowType SECONDS = new ArrowType.Duration(TimeUnit.SECOND);

  private static Map<String, String> arrow(Field... fields) throws IOException {
    return arrow(new Schema(List.of(fields)));
  }

  private static Map<String, String> arrow(Schema schema) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    MessageSerializer.serialize(new WriteChannel(Channels.newChannel(bytes)), schema);
    return Map.of(KEY, Base64.getEncoder().encodeToString(bytes.toByteArray()));
  }

  private Schema arrowSchema(String output) throws IOException {
    byte[] bytes = Base64.getDecoder().decode(keys(output).get(KEY));
    return MessageSerializer.deserializeSchema(
        new ReadChannel(Channels.newChannel(new ByteArrayInputStream(bytes))));
  }

  private static Field field(String name, ArrowType type, Field... children) {
    return new Field(name, FieldType.nullable(type), List.of(children));
  }

  private static Map<String, String> categorical(boolean ordered) throws IOException {
    DictionaryEncoding dictionary = new DictionaryEncoding(0, ordered, new ArrowType.Int(8, true));
    return arrow(new Field("v", new FieldType(true, new ArrowType.Utf8(), dictionary), List.of()));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void keepsApartWhatOnlyArrowsSchemaTellsApart(boolean mergeSchemas) throws IOException {
    Map<String, String> seconds = arrow(field("v", SECONDS));
    write("a.parquet", "optional int64 v;", seconds, of(1L));
    write(
        "b.parquet",
        "optional int64 v;",
        arrow(field("v", new ArrowType.Duration(TimeUnit.MILLISECOND))),
        of(2L));
    write("c.parquet", "optional int64 v;", of(3L));
    write("d.parquet", "optional int64 v;", seconds, of(4L));

    run(job().mergeSchemas(mergeSchemas));

    assertThat(rowsByFile()).containsExactly(List.of("1", "4"), List.of("2"), List.of("3"));
    assertThat(keys(outputs().get(0))).containsAllEntriesOf(seconds);
  }

  @Test
  void mergesFilesThatDifferOnlyInArrowsLayoutInMemory() throws IOException {
    write("a.parquet", TEXT, arrow(field("v", new ArrowType.LargeUtf8())), of("a"));
    write("b.parquet", TEXT, arrow(field("v", new ArrowType.Utf8())), of("b"));
    write("c.parquet", TEXT, of("c"));

    compact();

    assertThat(rowsByFile()).containsExactly(List.of("a", "b", "c"));
  }

  @Test
  void takesDroppedFieldsOutAndKeepsTheRest() throws IOException {
    Field zoned = field("at", new ArrowType.Timestamp(TimeUnit.MICROSECOND, "Asia/Tokyo"));
    Function<Field[], Field> map =
        values ->
            field(
                "m",
                new ArrowType.Map(false),
                new Field(
                    "entries",
                    FieldType.notNullable(new ArrowType.Struct()),
                    List.of(
                        Field.notNullable("key", INT32),
                        field("value", new ArrowType.Struct(), values))));
    Map<String, String> inner = Map.of("owner", "sales", "notes", "pin is secret");
    write(
        "a.parquet",
        """
        optional int32 pin; optional int64 at (TIMESTAMP(MICROS,true));
        optional group m (MAP) { repeated group key_value { required int32 key; optional group value { optional int32 pin; optional int64 wait; } } }
        """,
        arrow(
            new Schema(
                List.of(
                    field("pin", INT32),
                    zoned,
                    map.apply(new Field[] {field("pin", INT32), field("wait", SECONDS)})),
                inner)),
        of(1));

    drop("pin", "m.pin");

    assertThat(arrowSchema(onlyOutput()))
        .isEqualTo(
            new Schema(
                List.of(zoned, map.apply(new Field[] {field("wait", SECONDS)})),
                Map.of("owner", "sales")));
  }

  @Test
  void describesAMergedSchema() throws IOException {
    write("a.parquet", "required int32 id;", arrow(Field.notNullable("id", INT32)), of(1));
    write(
        "b.parquet",
        "optional int64 id; required int64 wait;",
        arrow(field("id", INT64), Field.notNullable("wait", SECONDS)),
        of(2L, 3L));
    query("c.parquet", "SELECT [1.5::DECIMAL(4,1)] AS l");

    mergeSchemas();

    assertThat(arrowSchema(onlyOutput()).getFields())
        .containsExactly(
            field("id", INT64),
            field("wait", SECONDS),
            field("l", new ArrowType.List(), field("element", new ArrowType.Decimal(4, 1, 128))));
  }

  @Test
  void appliesTheRulesToKeysInsideTheArrowSchema() throws IOException {
    String geo =
        "{\"primary_column\":\"v\",\"columns\":{\"v\":{\"crs\":%d,\"geometry_types\":[],\"bbox\":[0.0,0.0,%d.0,1.0]}}}";
    List<Field> fields = List.of(field("v", new ArrowType.Utf8()));
    write(
        "a.parquet", TEXT, arrow(new Schema(fields, Map.of("geo", geo.formatted(1, 1)))), of("a"));
    write(
        "b.parquet", TEXT, arrow(new Schema(fields, Map.of("geo", geo.formatted(2, 1)))), of("b"));
    write(
        "c.parquet", TEXT, arrow(new Schema(fields, Map.of("geo", geo.formatted(1, 7)))), of("c"));

    compact();

    assertThat(rowsByFile()).containsExactly(List.of("a", "c"), List.of("b"));
    assertThat(arrowSchema(outputs().get(0)).getCustomMetadata())
        .containsEntry("geo", geo.formatted(1, 7));
  }

  @Test
  void widensDictionaryIndexesThatAMergedDictionaryCouldOutgrow() throws IOException {
    write("a.parquet", TEXT, categorical(false), of("a"));
    write("b.parquet", TEXT, categorical(false), of("b"));

    compact();

    assertThat(arrowSchema(onlyOutput()).findField("v").getDictionary().getIndexType())
        .isEqualTo(INT32);
  }

  /** Enough rows for parquet-java to keep the dictionary, which is in order of first use. */
  private static List<?>[] cycling(String... values) {
    return IntStream.range(0, 100)
        .mapToObj(i -> of(values[i % values.length]))
        .toArray(List<?>[]::new);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void mergesOrderedCategoricalsOnlyWithEqualDictionaries(boolean mergeSchemas) throws IOException {
    write("a.parquet", TEXT, categorical(true), cycling("S", "M", "L"));
    write("b.parquet", TEXT, categorical(true), cycling("L", "M", "S"));
    write("c.parquet", TEXT, categorical(true), cycling("S", "M", "L"));

    run(job().mergeSchemas(mergeSchemas).engine(EngineOptions.defaults().withTiers("row")));

    assertThat(rowsByFile()).extracting(List::size).containsExactly(200, 100);
    assertThat(categories(outputs().get(0))).containsExactly("S", "M", "L");
    assertThat(categories(outputs().get(1))).containsExactly("L", "M", "S");
  }

  private List<String> categories(String output) throws IOException {
    try (var reader = open(output)) {
      var column = reader.getFileMetaData().getSchema().getColumns().get(0);
      var page = reader.readNextRowGroup().getPageReader(column).readDictionaryPage();
      var dictionary = page.getEncoding().initDictionary(column, page);
      return IntStream.rangeClosed(0, dictionary.getMaxId())
          .mapToObj(id -> dictionary.decodeToBinary(id).toStringUsingUTF8())
          .toList();
    }
  }

  @Test
  void passesAFileThroughWhoseRowGroupsOrderCategoriesDifferently() throws IOException {
    Map<String, String> keys = categorical(true);
    List<?>[] rows =
        Stream.of(cycling("S", "M"), cycling("M", "S"))
            .flatMap(Arrays::stream)
            .toArray(List<?>[]::new);
    Path file =
        write(
            "a.parquet",
            schema(TEXT),
            writer -> writer.withExtraMetaData(keys).withRowGroupRowCountLimit(100),
            rows);

    assertThat(compact().skipped())
        .singleElement()
        .satisfies(skip -> assertThat(skip.reason()).contains("ordered categories of v"));
    assertThat(out.resolve("a.parquet")).hasSameBinaryContentAs(file);
  }

  @Test
  void aFixedSizeListThatGainsNullsBecomesAPlainList() throws IOException {
    String list = "optional group %s (LIST) { repeated group list { optional int32 element; } }";
    Field element = field("element", INT32);
    Field always = field("always", new ArrowType.FixedSizeList(1), element);
    Field once = field("once", new ArrowType.FixedSizeList(1), element);
    write(
        "a.parquet",
        list.formatted("always") + list.formatted("once"),
        arrow(always, once),
        of(of(of(of(1))), of(of(of(2)))));
    write("b.parquet", list.formatted("always"), arrow(always), of(of(of(of(3)))));

    mergeSchemas();

    assertThat(arrowSchema(onlyOutput()).getFields())
        .containsExactly(always, field("once", new ArrowType.List(), element));
  }
}

package dev.dovetail.verify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.engine.VerificationException;
import dev.dovetail.engine.Verifier;
import dev.dovetail.engine.Verifier.Changes;
import dev.dovetail.format.io.LocalSourceFile;
import dev.dovetail.format.io.SourceFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.io.api.Binary;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParquetJavaVerifierTest {
  private static final Changes MERGED = new Changes(Set.of(), true);

  private final Verifier verifier = new ParquetJavaVerifier(2);
  private Samples samples;

  @BeforeEach
  void useFolder(@TempDir Path folder) {
    samples = new Samples(folder);
  }

  private void accepts(SourceFile in, SourceFile out, Changes changes) throws IOException {
    verifier.verify(List.of(in), List.of(out), changes);
  }

  private AbstractThrowableAssert<?, ?> rejects(SourceFile in, SourceFile out, Changes changes) {
    return assertThatThrownBy(() -> accepts(in, out, changes))
        .isInstanceOf(VerificationException.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      1                       | 2                          | v has 2 in row 0
      true                    | false                      | v has false in
      0::int                  | null::int                  | v has null in
      ''                      | null::text                 | v has null in
      'abc'                   | 'abd'                      | v has 'abd' in
      0.0::double             | '-0.0'::double             | v has -0.0 in
      0.0::float              | '-0.0'::float              | v has -0.0 in
      1.25::decimal(38, 2)    | 1.26::decimal(38, 2)       | v has 1.26 in
      1e30::decimal(38, 2)    | 2e30::decimal(38, 2)       | v has 2000000000000000
      []::int[]               | null::int[]                | null for all of v in
      [null]::int[]           | []::int[]                  | no items in v in
      [1, 2]                  | [1]                        | a different number of items
      [1]                     | [1, 2]                     | a different number of items
      [[1], [2]]              | [[1, 2]]                   | a different number of items
      {a: null::int}          | null::struct(a int)        | null for all of v in
      map {'a': 1}            | map {'a': 2}               | v.value has 2 in
      1::int                  | 1::bigint                  | v is INT32 in
      1::int                  | 1::uinteger                | but UINT32
      'a'                     | 'a'::blob                  | but BINARY
      1::int                  | date '1970-01-02'          | but DATE
      1.0::decimal(9, 1)      | 0.10::decimal(9, 2)        | but DECIMAL(9,2)
      timestamp '2020-01-01'  | timestamptz '2020-01-01 00:00:00+00' | but TIMESTAMP(MICROS,true)
      map {'a': 1}            | [{key: 'a', value: 1}]     | is missing from
      {a: 1, b: 2}            | {b: 2, a: 1}               | is at position 1
      {a: 1}                  | {a: 1, b: null::int}       | v.b of
      """)
  void catchesAPlantedFault(String before, String after, String message) throws IOException {
    // The null keeps the column optional on both sides.
    String rows = "select %s as v union all select null";
    SourceFile in = samples.query("in", rows.replace("%s", before));
    accepts(in, in, Changes.NONE);
    rejects(in, samples.query("out", rows.replace("%s", after)), Changes.NONE)
        .hasMessageContaining(message)
        .hasMessageContaining("out.parquet");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      true  | -5::int                        | -5::bigint
      true  | 4294967295::uinteger           | 4294967295::bigint
      true  | 0.1::float                     | 0.1::float::double
      true  | -1.25::decimal(5, 2)           | -1.25::decimal(38, 2)
      true  | {a: 1}                         | {b: null::int[], a: 1}
      true  | [{a: [1, 2]}, null, {a: null}] | [{a: [1, 2], b: null::int}, null, {a: null, b: null}]
      true  | []::struct(a int)[]            | []::struct(a int, b int)[]
      false | 5::bigint                      | 5::int
      false | 5::int                         | 5::ubigint
      false | 4294967295::uinteger           | -1::bigint
      false | 0.1::float                     | 0.1::double
      false | 1.0::decimal(5, 1)             | 0.10::decimal(9, 2)
      false | {a: 1}                         | {a: 1, b: 0}
      false | {a: 1}                         | {a: 1, b: []::int[]}
      false | {a: 1, b: null::int}           | {a: 1}
      """)
  void mergedSchemasOnlyWidenAndAddNulls(boolean sound, String before, String after)
      throws IOException {
    SourceFile in = samples.query("in", "select " + before + " as v");
    SourceFile out = samples.query("out", "select " + after + " as v, null::text as added");
    if (sound) {
      accepts(in, out, MERGED);
    } else {
      rejects(in, out, MERGED);
    }
    rejects(in, out, Changes.NONE);
  }

  @Test
  void tellsNanPayloadsApart() throws IOException {
    SourceFile signalling = withBits("signalling", "float", "7f800001");
    SourceFile wide = withBits("wide", "double", "7ff8000020000000");
    accepts(signalling, signalling, Changes.NONE);
    accepts(signalling, wide, MERGED);
    rejects(signalling, withBits("quiet", "float", "7fc00001"), MERGED)
        .hasMessageContaining("v has NaN");
    SourceFile otherPayload = withBits("other", "double", "7ff8000020000001");
    rejects(wide, otherPayload, MERGED).hasMessageContaining("v has NaN (0x7ff8000020000001)");
    rejects(signalling, otherPayload, MERGED);
  }

  /** parquet-java writes every NaN alike, so the bits replace a placeholder in the file. */
  private SourceFile withBits(String name, String type, String hex) throws IOException {
    byte[] bits = HexFormat.of().parseHex(hex);
    Consumer<Group> placeholder =
        type.equals("float")
            ? row -> row.add(0, Float.intBitsToFloat(0x5a5a5a5a))
            : row -> row.add(0, Double.longBitsToDouble(0x5a5a5a5a5a5a5a5aL));
    Path file =
        samples
            .oneRow(
                name,
                "required " + type + " v;",
                placeholder,
                writer -> writer.withPageWriteChecksumEnabled(false))
            .path();
    byte[] bytes = Files.readAllBytes(file);
    int at = new String(bytes, StandardCharsets.ISO_8859_1).indexOf("Z".repeat(bits.length));
    for (int i = 0; i < bits.length; i++) {
      bytes[at + i] = bits[bits.length - 1 - i];
    }
    return LocalSourceFile.of(Files.write(file, bytes));
  }

  @Test
  void requiredBecomesOptionalOnlyInAMerge() throws IOException {
    SourceFile in = samples.oneRow("in", "required int32 v;", row -> row.append("v", 7));
    SourceFile out = samples.oneRow("out", "optional int32 v;", row -> row.append("v", 7));
    accepts(in, out, MERGED);
    rejects(in, out, Changes.NONE).hasMessageContaining("v is required in");
  }

  @Test
  void catchesAChangedFieldId() throws IOException {
    SourceFile in = samples.oneRow("in", "required int32 v = 1;", row -> row.append("v", 7));
    rejects(
            in,
            samples.oneRow("out", "required int32 v = 2;", row -> row.append("v", 7)),
            Changes.NONE)
        .hasMessageContaining("but field 2");
  }

  @Test
  void spellingsOfAListAreOneList() throws IOException {
    SourceFile standard =
        samples.oneRow(
            "standard",
            "required group v (LIST) { repeated group list { required int32 element; } }",
            row -> row.addGroup("v").addGroup(0).add(0, 7));
    accepts(
        samples.oneRow(
            "hive",
            "required group v (LIST) { repeated group bag { required int32 item; } }",
            row -> row.addGroup("v").addGroup(0).add(0, 7)),
        standard,
        Changes.NONE);
    accepts(
        samples.oneRow(
            "two-level",
            "required group v (LIST) { repeated int32 array; }",
            row -> row.addGroup("v").add(0, 7)),
        standard,
        Changes.NONE);
    accepts(
        samples.oneRow("bare", "repeated int32 v;", row -> row.add(0, 7)), standard, Changes.NONE);
    // Under this name the repeated group is the element, so this is a list of structs.
    rejects(
        samples.oneRow(
            "structs",
            "required group v (LIST) { repeated group array { required int32 element; } }",
            row -> row.addGroup("v").addGroup(0).add(0, 7)),
        standard,
        MERGED);
  }

  @Test
  void droppedFieldsMustBeGoneAndNoOthers() throws IOException {
    Changes drop =
        new Changes(Set.of(List.of("s", "list", "element", "secret"), List.of("t")), false);
    SourceFile in = samples.query("in", "select 1 id, [{a: 1, secret: 2}] s, {x: 1, y: 2} t");
    accepts(in, samples.query("out", "select 1 id, [{a: 1}] s"), drop);
    rejects(in, samples.query("leak", "select 1 id, [{a: 1, secret: 2}] s"), drop)
        .hasMessageContaining("s.element.secret should have been dropped");
    rejects(in, samples.query("less", "select [{a: 1}] s"), drop)
        .hasMessageContaining("column id of");
  }

  @Test
  void calendarKeysCountForDatesAlone() throws IOException {
    Map<String, String> modern = Map.of("org.apache.spark.version", "3.5.0");
    Map<String, String> legacy =
        Map.of("org.apache.spark.version", "3.5.0", "org.apache.spark.legacyDateTime", "");
    String date = "required int32 v (DATE);";
    SourceFile in = withKeys("legacy", date, legacy);
    accepts(
        in, withKeys("spark2", date, Map.of("org.apache.spark.version", "2.4.8")), Changes.NONE);
    rejects(in, withKeys("modern", date, modern), MERGED).hasMessageContaining("legacy calendar");
    rejects(withKeys("marked", date, modern), withKeys("unmarked", date, Map.of()), Changes.NONE)
        .hasMessageContaining("without Spark's version key");
    accepts(
        withKeys("int", "required int32 v;", legacy),
        withKeys("bare-int", "required int32 v;", Map.of()),
        Changes.NONE);
  }

  private SourceFile withKeys(String name, String fields, Map<String, String> keys)
      throws IOException {
    return samples.oneRow(
        name, fields, row -> row.append("v", -200_000), writer -> writer.withExtraMetaData(keys));
  }

  @Test
  void rowsMustKeepTheirOrderAndNumber() throws IOException {
    SourceFile in = samples.query("in", "from range(10)");
    rejects(in, samples.query("reversed", "from range(9, -1, -1)"), Changes.NONE)
        .hasMessageContaining("row 0 of");
    rejects(in, samples.query("short", "from range(9)"), Changes.NONE)
        .hasMessageContaining("row 9 of " + in.name());
    rejects(in, samples.query("long", "from range(11)"), Changes.NONE)
        .hasMessageContaining("row 10 of");
    assertThatThrownBy(() -> verifier.verify(List.of(in), List.of(), Changes.NONE))
        .isInstanceOf(VerificationException.class);
  }

  @Test
  void aDamagedPageProvesNothing() throws IOException {
    LocalSourceFile sound =
        samples.oneRow(
            "in", "required binary v;", row -> row.add(0, Binary.fromString("x".repeat(9000))));
    byte[] bytes = Files.readAllBytes(sound.path());
    bytes[500]++;
    SourceFile damaged =
        LocalSourceFile.of(Files.write(samples.folder().resolve("damaged.parquet"), bytes));
    assertThatThrownBy(() -> accepts(damaged, damaged, Changes.NONE))
        .isInstanceOf(IOException.class)
        .hasMessageContainingAll("damaged.parquet", "column v", "checksum");
  }

  @Test
  void anInterruptEndsIt() throws IOException {
    SourceFile in = samples.query("in", "from range(10)");
    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> accepts(in, in, Changes.NONE)).isInstanceOf(IOException.class);
    assertThat(Thread.interrupted()).isTrue();
  }
}

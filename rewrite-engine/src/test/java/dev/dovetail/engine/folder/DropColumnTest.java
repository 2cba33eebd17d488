package dev.dovetail.engine.folder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.WriteOptions;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DropColumnTest extends Fixture {
  private static final String TWO_LEVELS =
      "optional group l (LIST) { repeated group element { optional int32 a; required int32 b; } }";
  private static final String NESTED =
      """
      SELECT 1 AS id, {'a': 2, 'b': 3} AS s, [{'a': 4, 'b': 5}, NULL] AS l, MAP {'k': {'a': 6, 'b': 7}} AS m,
        [[{'a': 8, 'element': 9}]] AS ll""";

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
      s.b                 ; s  ; {'a': 2}
      `s`.`a`             ; s  ; {'b': 3}
      l.b                 ; l  ; [{'a': 4}, NULL]
      l.element.b         ; l  ; [{'a': 4}, NULL]
      l.list.element.a    ; l  ; [{'b': 5}, NULL]
      m.b                 ; m  ; {k={'a': 6}}
      m.value.b           ; m  ; {k={'a': 6}}
      m.key_value.value.a ; m  ; {k={'b': 7}}
      ll.element          ; ll ; [[{'a': 8}]]
      """)
  void dropsANestedField(String name, String column, String left) throws IOException {
    query("a.parquet", NESTED);
    query("b.parquet", NESTED);

    drop(name);

    assertThat(sql("SELECT " + column + " FROM " + literal(out.resolve(onlyOutput()))))
        .containsExactly(left, left);
  }

  @Test
  void mergesFilesThatDifferOnlyInWhatIsDroppedAndLeavesNoTrace() throws IOException {
    query("a.parquet", "SELECT 1 AS id");
    query("b.parquet", "SELECT 'hunter2' AS password, 2 AS id, [{'pin': 1}] AS cards");
    Set<List<String>> toldVerifier = new HashSet<>();

    run(
        job()
            .dropColumns(List.of("password", "cards", "cards.pin"))
            .verifier((inputs, outputs, changes) -> toldVerifier.addAll(changes.droppedFields())));

    assertThat(rowsByFile()).containsExactly(List.of("1", "2"));
    assertThat(Files.readString(out.resolve(onlyOutput()), StandardCharsets.ISO_8859_1))
        .doesNotContain("hunter2", "password", "cards");
    assertThat(toldVerifier).containsExactlyInAnyOrder(List.of("password"), List.of("cards"));
  }

  @Test
  void aColumnThatSomeFilesSpellInAnotherCaseDoesNotSlipThrough() throws IOException {
    query("a.parquet", "SELECT 1 AS id, {'n': 1, 'email': 'x'} AS u");
    query("b.parquet", "SELECT 2 AS id, {'n': 2, 'Email': 'y'} AS u");

    assertThatIllegalArgumentException()
        .isThrownBy(() -> drop("u.email"))
        .withMessageContainingAll("b.parquet", "u.email", "another case");
    assertNothingWritten();
    drop("u.email", "u.Email");

    assertThat(rowsByFile()).containsExactly(List.of("1|{'n': 1}", "2|{'n': 2}"));
  }

  @Test
  void warnsOfADroppedColumnThatFolderNamesStillHold() throws IOException {
    query("owner=ann/a.parquet", "SELECT 1 AS id, 'ann' AS owner, 2 AS own");

    assertThat(drop("owner", "own").warnings())
        .singleElement()
        .asString()
        .contains("column owner ", "partition folders");
  }

  @Test
  void takesNamesWithDotsSpacesAndQuotes() throws IOException {
    query(
        "a.parquet",
        "SELECT 1 AS \"x.y\", 2 AS \"a.b\", {'b': 3, 'c': 4} AS a, 5 AS \"it's `odd`\", 6 AS \"p`q\"");

    assertThatIllegalArgumentException()
        .isThrownBy(() -> drop("a.b"))
        .withMessageContainingAll("`a.b`", "`a`.`b`");
    drop("x.y", "`a.b`", "it's `odd`", "`p``q`");

    assertThat(rowsByFile()).containsExactly(List.of("{'b': 3, 'c': 4}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
      nothing       ; no input file has such a column
      ID            ; in another case
      s.            ; no input file has such a column
      id,s          ; repeat the option
      m.key         ; the key
      m.value       ; the values of m
      l.element     ; the values of l
      s.a s.b       ; every field of s
      id s l m ll   ; every column
      """)
  void refusesWhatCannotBeDropped(String names, String message) throws IOException {
    query("a.parquet", NESTED);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> drop(names.split(" ")))
        .withMessageContaining(message);
    assertNothingWritten();
  }

  @Test
  void refusesToLeaveALaterFileWithoutColumns() throws IOException {
    query("a.parquet", "SELECT 1 AS id, 2 AS pin");
    query("b.parquet", "SELECT 3 AS pin");

    assertThatIllegalArgumentException()
        .isThrownBy(() -> drop("pin"))
        .withMessageContainingAll("b.parquet", "every column");
    assertNothingWritten();
  }

  @Test
  void dropsAVariantOnlyAsAWhole() throws IOException {
    query("a.parquet", "SELECT 1 AS id, {'n': 2}::VARIANT AS v");

    assertThatIllegalArgumentException()
        .isThrownBy(() -> drop("v.value"))
        .withMessageContaining("variant v");
    drop("v");

    assertThat(rowsByFile()).containsExactly(List.of("1"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"rowgroup", "page", "row"})
  void aTwoLevelListOfStructsStaysOneWithASingleFieldLeft(String tier) throws IOException {
    for (String name : List.of("a.parquet", "b.parquet")) {
      write(name, TWO_LEVELS, of(of(of(of(1, 2), of(null, 4)))), of(of(of())), of((Object) null));
    }

    run(
        job()
            .dropColumns(List.of("l.b"))
            .write(
                WriteOptions.builder()
                    .copyRowGroupsOver(tier.equals("rowgroup") ? 0 : 1 << 20)
                    .build())
            .engine(EngineOptions.defaults().withTiers(tier)));

    assertThat(fields(onlyOutput()))
        .isEqualTo(
            schema(
                    "optional group l (LIST) { repeated group list { required group element { optional int32 a; } } }")
                .getFields());
    String structs = "[{'a': 1}, {'a': NULL}]";
    assertThat(rows(onlyOutput())).containsExactly(structs, "[]", "null", structs, "[]", "null");
  }

  @Test
  void aTwoLevelListDoesNotGainALevelWhileSchemasAreMerged() throws IOException {
    write("a.parquet", TWO_LEVELS, of(of(of(of(1, 2)))));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> run(job().dropColumns(List.of("l.b")).mergeSchemas(true)))
        .withMessageContainingAll("a.parquet", "merge in a second");
    assertNothingWritten();
  }

  @Test
  void keepsOptionalMapKeysAndTheStructsOfABareRepeatedGroup() throws IOException {
    String map =
        "optional group m (MAP) { repeated group key_value { optional int32 key; optional int32 value; } }";
    write(
        "a.parquet",
        map + "repeated group r { required int32 a; required int32 b; }",
        of(of(of(of(1, 2))), of(of(3, 4))));

    drop("r.a");

    assertThat(fields(onlyOutput()))
        .isEqualTo(
            schema(
                    map
                        + "required group r (LIST) { repeated group list { required group element { required int32 b; } } }")
                .getFields());
    assertThat(rows(onlyOutput())).containsExactly("{1=2}|[{'b': 4}]");
  }
}

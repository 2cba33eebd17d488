package dev.dovetail.engine.folder;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchemaEqualityTest extends Fixture {
  @Test
  void mergesFilesThatDifferOnlyInSpelling() throws IOException {
    query(
        "a.parquet",
        "SELECT * FROM (VALUES (1::BIGINT, [1, 2], MAP {'x': 1}), (NULL, NULL, NULL)) t(n, l, m)");
    write(
        "b.parquet",
        """
        optional int64 n;
        optional group l (LIST) { repeated group bag { optional int32 item; } }
        optional group m (MAP) { repeated group map (MAP_KEY_VALUE) { required binary k (UTF8); optional int32 v; } }
        """,
        of(2L, of(of(of(3), of())), of(of(of("y", 2)))));

    compact();

    assertThat(rowsByFile())
        .containsExactly(List.of("1|[1, 2]|{x=1}", "null|null|null", "2|[3, NULL]|{y=2}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      optional int64 v (DECIMAL(10,2));            | optional int64 v (DECIMAL(10,3));
      optional int64 v (TIMESTAMP(MILLIS,true));   | optional int64 v (TIMESTAMP(MICROS,true));
      optional int64 v (TIMESTAMP(MICROS,true));   | optional int64 v (TIMESTAMP(MICROS,false));
      optional int64 v;                            | optional int64 v (INTEGER(64,false));
      optional int64 v;                            | optional double v;
      optional binary v;                           | optional binary v (STRING);
      optional fixed_len_byte_array(2) v;          | optional fixed_len_byte_array(3) v;
      optional int64 v = 1;                        | optional int64 v = 2;
      optional int64 v = 1;                        | optional int64 w = 1;
      optional int64 v;                            | optional int64 V;
      optional int64 v;                            | optional group v { optional int64 x; }
      optional int64 v;                            | optional int64 v; repeated int32 bare;
      optional group v (LIST) { repeated int32 array; } | optional group v (LIST) { repeated group list { required int32 element; } }
      optional group v (LIST) { repeated group array { optional int32 x; } } | optional group v (LIST) { repeated group list { optional int32 x; } }
      optional group v (MAP) { repeated group key_value { required int32 key; optional int32 value; } } | optional group v (MAP) { repeated group key_value { optional int32 key; optional int32 value; } }
      optional group v { required binary metadata; optional binary value; } | optional group v { required binary metadata; optional binary value; optional int64 typed_value; }
      """)
  void keepsApartWhatNoSchemaHoldsUnchanged(String first, String second) throws IOException {
    write("a.parquet", first, of());
    write("b.parquet", second, of());

    for (boolean merge : new boolean[] {false, true}) {
      out = temp.resolve("out-" + merge);
      run(job().mergeSchemas(merge));

      assertThat(outputs()).hasSize(2);
      assertThat(fields(outputs().get(0))).isEqualTo(schema(first).getFields());
      assertThat(fields(outputs().get(1))).isEqualTo(schema(second).getFields());
    }
  }

  @Test
  void keepsRequiredAndOptionalApartUnlessAskedToMerge() throws IOException {
    write("a.parquet", "required int32 v;", of(1));
    write("b.parquet", "optional int32 v;", of(2), of());
    write("c.parquet", "required int32 v;", of(3));

    compact();

    assertThat(rowsByFile()).containsExactly(List.of("1", "3"), Arrays.asList("2", "null"));
  }

  @Test
  void passesALogicalTypeThatItDoesNotKnowThrough() throws IOException {
    Path file = write("a.parquet", "required binary zz (STRING);", of("x"));
    // After the name come the converted type, and the logical type's union with its member 1.
    String bytes = Files.readString(file, StandardCharsets.ISO_8859_1);
    String known = "zz%\0L\u001c";
    assertThat(bytes).containsOnlyOnce(known);
    Files.writeString(file, bytes.replace(known, "zz%\0L\u009c"), StandardCharsets.ISO_8859_1);

    assertThat(compact().skipped())
        .singleElement()
        .satisfies(skip -> assertThat(skip.reason()).contains("logical type"));
    assertThat(out.resolve("a.parquet")).hasSameBinaryContentAs(file);
  }
}

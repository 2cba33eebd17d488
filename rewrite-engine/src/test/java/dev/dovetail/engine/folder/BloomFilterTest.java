package dev.dovetail.engine.folder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BloomFilterTest extends Fixture {
  private static final String FIELDS =
      "required int32 id; optional boolean flag; optional group s { optional int32 a; } optional group l (LIST) { repeated int32 array; }";

  @Test
  void addsFiltersToTheNamedColumnsOnly() throws IOException {
    write("a.parquet", FIELDS, of(1, null, of(10), of(of(10))));
    write("b.parquet", FIELDS, of(2, null, of(20), of(of(20))));

    run(job().dropColumns(List.of("flag")).bloomFilters(List.of("s.a", "l")));

    try (ParquetFileReader reader = open(onlyOutput())) {
      List<ColumnChunkMetaData> chunks = reader.getRowGroups().get(0).getColumns();
      assertThat(reader.readBloomFilter(chunks.get(0))).isNull();
      for (ColumnChunkMetaData chunk : List.of(chunks.get(1), chunks.get(2))) {
        BloomFilter filter = reader.readBloomFilter(chunk);
        assertThat(IntStream.of(10, 20, 30).filter(value -> filter.findHash(filter.hash(value))))
            .containsExactly(10, 20);
      }
    }
  }

  @Test
  void refusesAFloat16Column() throws IOException {
    MessageType halves =
        Types.buildMessage()
            .required(PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY)
            .length(2)
            .as(LogicalTypeAnnotation.float16Type())
            .named("half")
            .named("m");
    write("a.parquet", halves, writer -> writer, of((Object) new byte[] {0, 0x3c}));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> run(job().bloomFilters(List.of("half"))))
        .withMessageContainingAll("half", "FLOAT16", "DuckDB");
    assertNothingWritten();
  }

  @ParameterizedTest
  @CsvSource({"nothing, such a column", "flag, booleans", "s, one of its fields"})
  void refusesWhatCanHaveNoFilter(String name, String message) throws IOException {
    write("a.parquet", FIELDS, of(1));

    assertThatIllegalArgumentException()
        .isThrownBy(() -> run(job().bloomFilters(List.of(name))))
        .withMessageContainingAll(name, message);
    assertNothingWritten();
  }
}

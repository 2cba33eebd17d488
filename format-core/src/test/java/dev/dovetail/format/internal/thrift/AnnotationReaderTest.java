package dev.dovetail.format.internal.thrift;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.format.schema.LogicalType;
import dev.dovetail.format.schema.LogicalType.Simple;
import dev.dovetail.format.schema.LogicalType.Unit;
import java.io.IOException;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.junit.jupiter.api.Test;

class AnnotationReaderTest {
  @Test
  void theConvertedTypeCountsOnlyWhereTheLogicalTypeCannotBeRight() throws IOException {
    LogicalType nanos = new LogicalType.Time(Unit.NANOS, false);
    SchemaElement element = new SchemaElement("t");
    AnnotationWriter.write(nanos, element);
    element.setConverted_type(ConvertedType.TIME_MILLIS);

    assertThat(AnnotationReader.read(element.setType(Type.INT64), Simple.NONE)).isEqualTo(nanos);
    assertThat(AnnotationReader.read(element.setType(Type.INT32), Simple.NONE))
        .isEqualTo(new LogicalType.Time(Unit.MILLIS, true));
  }

  @Test
  void aTimestampWithoutALogicalTypeEqualsOneWithButIsNotGivenOne() throws IOException {
    SchemaElement stored = new SchemaElement("t").setConverted_type(ConvertedType.TIMESTAMP_MICROS);
    LogicalType type = AnnotationReader.read(stored, Simple.NONE);
    SchemaElement written = new SchemaElement("t");
    AnnotationWriter.write(type, written);

    assertThat(type).isEqualTo(new LogicalType.Timestamp(Unit.MICROS, true));
    assertThat(written).isEqualTo(stored);
  }
}

package dev.dovetail.iceberg.internal;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.dovetail.engine.VerificationException;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class ReadBackTest {
  private static final Schema SCHEMA =
      new Schema(optional(1, "values", Types.ListType.ofOptional(2, Types.DoubleType.get())));

  private final FileIO io = new InMemoryFileIO();

  @Test
  void aChangedMissingOrExtraRowIsADifference() throws IOException {
    ReadBack readBack = new ReadBack(io, SCHEMA);
    List<DataFile> before = List.of(file(Double.NaN), file(0.0));

    readBack.requireSameRows(before, List.of(file(Double.NaN, 0.0)));
    for (DataFile wrong :
        List.of(file(Double.NaN, -0.0), file(Double.NaN), file(Double.NaN, 0.0, 1))) {
      assertThatExceptionOfType(VerificationException.class)
          .isThrownBy(() -> readBack.requireSameRows(before, List.of(wrong)));
    }
  }

  private DataFile file(double... values) throws IOException {
    EncryptedOutputFile file =
        EncryptedFiles.plainAsEncryptedOutput(io.newOutputFile(UUID.randomUUID().toString()));
    DataWriter<Record> writer =
        FormatModelRegistry.<Record, Object>dataWriteBuilder(FileFormat.PARQUET, Record.class, file)
            .schema(SCHEMA)
            .spec(PartitionSpec.unpartitioned())
            .build();
    try (writer) {
      Arrays.stream(values)
          .forEach(
              value -> writer.write(GenericRecord.create(SCHEMA).copy("values", List.of(value))));
    }
    return writer.toDataFile();
  }
}

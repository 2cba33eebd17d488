package dev.dovetail.iceberg;

import java.io.IOException;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.DVFileWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** Writes delete files with Iceberg's own writers. */
final class DeleteFiles {
  private DeleteFiles() {}

  static void commit(Table table, List<DeleteFile> files) {
    RowDelta delta = table.newRowDelta();
    files.forEach(delta::addDeletes);
    delta.commit();
  }

  /** One file that deletes the same positions of data files of one partition. */
  static DeleteFile positions(Table table, FileFormat format, List<DataFile> files, long... rows)
      throws IOException {
    DataFile first = files.get(0);
    PositionDeleteWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .deleteFileFormat(format)
            .build()
            .newPositionDeleteWriter(
                Fixtures.newFile(table, format),
                table.specs().get(first.specId()),
                first.partition());
    try (writer) {
      for (String location : files.stream().map(DataFile::location).sorted().toList()) {
        for (long row : rows) {
          writer.write(PositionDelete.<Record>create().set(location, row));
        }
      }
    }
    return writer.toDeleteFile();
  }

  /** One Puffin file, with a vector for each data file. */
  static List<DeleteFile> vectors(Table table, List<DataFile> files, long... rows)
      throws IOException {
    DVFileWriter writer =
        new BaseDVFileWriter(
            OutputFileFactory.builderFor(table, 0, 0).format(FileFormat.PUFFIN).build(),
            location -> null);
    try (writer) {
      for (DataFile file : files) {
        for (long row : rows) {
          writer.delete(file.location(), row, table.specs().get(file.specId()), file.partition());
        }
      }
    }
    return writer.result().deleteFiles();
  }

  /** Equality deletes on all primitive fields of the rows' schema. */
  static DeleteFile keys(
      Table table, FileFormat format, PartitionSpec spec, StructLike partition, List<Record> rows)
      throws IOException {
    Schema key = rows.get(0).struct().asSchema();
    int[] ids =
        TypeUtil.indexById(key.asStruct()).values().stream()
            .filter(field -> field.type().isPrimitiveType())
            .mapToInt(Types.NestedField::fieldId)
            .toArray();
    EqualityDeleteWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .deleteFileFormat(format)
            .equalityFieldIds(ids)
            .equalityDeleteRowSchema(key)
            .build()
            .newEqualityDeleteWriter(Fixtures.newFile(table, format), spec, partition);
    try (writer) {
      rows.forEach(writer::write);
    }
    return writer.toDeleteFile();
  }

  /** Commits equality deletes to a table without partitions. */
  static void deleteKeys(Table table, List<Record> rows) throws IOException {
    commit(table, List.of(keys(table, FileFormat.PARQUET, table.spec(), null, rows)));
  }

  static Record row(Schema schema, Object... values) {
    Record row = GenericRecord.create(schema);
    for (int i = 0; i < values.length; i++) {
      row.set(i, values[i]);
    }
    return row;
  }
}

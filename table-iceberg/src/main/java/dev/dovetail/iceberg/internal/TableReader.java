package dev.dovetail.iceberg.internal;

import java.util.Map;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericDataUtil;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.formats.ReadBuilder;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.util.PartitionUtil;
import org.jspecify.annotations.Nullable;

/** Reads a table's files, of any format, with Iceberg's own readers. No delete is applied. */
final class TableReader {
  private final FileIO io;
  private final @Nullable NameMapping mapping;

  TableReader(Table table) {
    io = table.io();
    mapping = SchemaHistory.nameMapping(table);
  }

  /** The identity partition values and the lineage that a task's rows inherit, by field id. */
  static Map<Integer, ?> constants(FileScanTask task) {
    return PartitionUtil.constantsMap(task, GenericDataUtil::internalToGeneric);
  }

  InputFile locate(ContentFile<?> file) {
    return file instanceof DataFile data
        ? io.newInputFile(data)
        : io.newInputFile((DeleteFile) file);
  }

  /** All rows in their order, with the Java types that the schema calls for. */
  CloseableIterable<Record> read(ContentFile<?> file, Schema schema, Map<Integer, ?> constants) {
    ReadBuilder<Record, Object> builder =
        FormatModelRegistry.<Record, Object>readBuilder(file.format(), Record.class, locate(file))
            .project(schema)
            .idToConstant(constants);
    if (mapping != null) {
      builder.withNameMapping(mapping);
    }
    return CloseableIterable.transform(
        builder.build(), row -> GenericValues.conform(schema.asStruct(), row));
  }
}

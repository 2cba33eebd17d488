package dev.dovetail.iceberg.internal.read;

import dev.dovetail.iceberg.internal.schema.SchemaHistory;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.BaseFileScanTask;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericDataUtil;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.ResidualEvaluator;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.formats.ReadBuilder;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.util.PartitionUtil;
import org.jspecify.annotations.Nullable;

/** Reads a table's files, of any format, with Iceberg's own readers. No delete is applied. */
public final class TableReader {
  /** The first row id of files that are yet to be committed: above any that a table has given. */
  public static final long UNCOMMITTED = Long.MAX_VALUE / 2;

  private final Table table;
  private final FileIO io;
  private final @Nullable NameMapping mapping;

  public TableReader(Table table) {
    this.table = table;
    io = table.io();
    mapping = SchemaHistory.nameMapping(table);
  }

  /** The identity partition values and the lineage that a task's rows inherit, by field id. */
  public static Map<Integer, ?> constants(FileScanTask task) {
    return PartitionUtil.constantsMap(task, GenericDataUtil::internalToGeneric);
  }

  public InputFile locate(ContentFile<?> file) {
    return file instanceof DataFile data
        ? io.newInputFile(data)
        : io.newInputFile((DeleteFile) file);
  }

  /** All rows in their order, with the Java types that the schema calls for. */
  public CloseableIterable<Record> read(
      ContentFile<?> file, Schema schema, Map<Integer, ?> constants) {
    return read(builder(file), schema, constants);
  }

  private ReadBuilder<Record, Object> builder(ContentFile<?> file) {
    return FormatModelRegistry.readBuilder(file.format(), Record.class, locate(file));
  }

  private CloseableIterable<Record> read(
      ReadBuilder<Record, Object> builder, Schema schema, Map<Integer, ?> constants) {
    builder.project(schema).idToConstant(constants);
    if (mapping != null) {
      builder.withNameMapping(mapping);
    }
    return CloseableIterable.transform(
        builder.build(), row -> GenericValues.conform(schema.asStruct(), row));
  }

  /**
   * All rows of a data file, or of a split of one, with their partition values and lineage.
   *
   * @param firstNewRowId rows with this id or a later one are given without lineage
   */
  public CloseableIterable<Record> read(FileScanTask task, Schema schema, long firstNewRowId) {
    Map<Integer, Object> constants = new HashMap<>(constants(task));
    // Without a sequence number to inherit, readers ignore the stored ones too.
    constants.putIfAbsent(MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER.fieldId(), UNCOMMITTED);
    int rowId = schema.columns().indexOf(MetadataColumns.ROW_ID);
    int sequenceNumber = schema.columns().indexOf(MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER);
    return CloseableIterable.transform(
        read(builder(task.file()).split(task.start(), task.length()), schema, constants),
        row -> {
          if (rowId >= 0 && row.get(rowId) instanceof Long id && id >= firstNewRowId) {
            row.set(rowId, null);
            row.set(sequenceNumber, null);
          }
          return row;
        });
  }

  /** A new file as a scan would give it, with row ids from {@link #UNCOMMITTED}. */
  public FileScanTask uncommitted(DataFile file) {
    PartitionSpec spec = Objects.requireNonNull(table.specs().get(file.specId()));
    return new BaseFileScanTask(
        DataFiles.builder(spec).copy(file).withFirstRowId(UNCOMMITTED).build(),
        null,
        SchemaParser.toJson(spec.schema()),
        PartitionSpecParser.toJson(spec),
        ResidualEvaluator.unpartitioned(Expressions.alwaysTrue()));
  }
}

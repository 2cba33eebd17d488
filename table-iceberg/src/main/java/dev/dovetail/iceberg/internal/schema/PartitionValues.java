package dev.dovetail.iceberg.internal.schema;

import dev.dovetail.format.meta.Bounds;
import dev.dovetail.format.meta.ChunkMetadata;
import dev.dovetail.format.meta.Footer;
import dev.dovetail.format.meta.RowGroup;
import dev.dovetail.format.meta.Statistics;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.spi.Fill;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** The values that a file's identity partition gives its columns. */
public final class PartitionValues {
  private PartitionValues() {}

  /** By field id, for those of the columns that the file's own spec partitions by. */
  static Map<Integer, Fill> of(FileScanTask task, Schema schema, Map<Integer, Column> columns) {
    Map<Integer, Fill> values = new HashMap<>();
    List<PartitionField> fields = task.spec().fields();
    for (int i = 0; i < fields.size(); i++) {
      int id = fields.get(i).sourceId();
      Column column = columns.get(id);
      if (column != null && fields.get(i).transform().isIdentity()) {
        Object value = task.file().partition().get(i, Object.class);
        values.put(id, constant(column, schema.findType(id), value));
      }
    }
    return values;
  }

  /** A value in Iceberg's internal form, which may predate a widening of its type. */
  static Fill constant(Column column, Type type, @Nullable Object value) {
    if (value == null) {
      return Fill.Null.VALUE;
    }
    ByteBuffer bytes = Conversions.toByteBuffer(type, widen(type, value));
    return new Fill.Constant(BoundBytes.toPlain(column, bytes));
  }

  public static Object widen(Type type, Object value) {
    if (value instanceof Integer narrow && type.typeId() == Type.TypeID.LONG) {
      return narrow.longValue();
    }
    if (value instanceof Float narrow && type.typeId() == Type.TypeID.DOUBLE) {
      return narrow.doubleValue();
    }
    return value;
  }

  /** Whether a file's statistics prove that a stored column holds this value in every row. */
  static boolean isAllOf(Fill value, Column wanted, Column stored, Footer footer) {
    for (RowGroup group : footer.rowGroups()) {
      ChunkMetadata chunk = group.chunks().get(stored.index());
      boolean proven =
          value instanceof Fill.Constant constant
              ? holdsOnly(chunk.statistics(), stored, BoundBytes.of(wanted, constant.value()))
              : stored.path().size() == 1 && chunk.statistics().nullCount() == chunk.valueCount();
      if (!proven && group.rowCount() > 0) {
        return false;
      }
    }
    return true;
  }

  /** The bounds of floats prove nothing: they leave out NaN, and widen zeros. */
  private static boolean holdsOnly(
      Statistics statistics, Column stored, @Nullable ByteBuffer value) {
    Bounds bounds = statistics.bounds();
    return !stored.order().isFloating()
        && (statistics.nullCount() == 0 || stored.maxDefinitionLevel() == 0)
        && bounds != null
        && value != null
        && value.equals(BoundBytes.of(stored, bounds.min()))
        && value.equals(BoundBytes.of(stored, bounds.max()));
  }
}

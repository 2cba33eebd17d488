package dev.dovetail.spark.internal;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.MapData;
import org.jspecify.annotations.Nullable;

/** The arguments of one call, as the user wrote them. */
record RewriteArguments(
    String table,
    @Nullable String strategy,
    @Nullable String sortOrder,
    Map<String, String> options,
    @Nullable String where,
    @Nullable String branch) {

  /** Reads a row whose columns have the given names. */
  static RewriteArguments of(List<String> names, InternalRow row) {
    String table = text(row, names.indexOf("table"));
    if (table == null || table.isBlank()) {
      throw new IllegalArgumentException("the argument 'table' is empty");
    }
    return new RewriteArguments(
        table,
        text(row, names.indexOf("strategy")),
        text(row, names.indexOf("sort_order")),
        map(row, names.indexOf("options")),
        text(row, names.indexOf("where")),
        text(row, names.indexOf("branch")));
  }

  boolean sorts() {
    return sortOrder != null || (strategy != null && strategy.strip().equalsIgnoreCase("sort"));
  }

  private static @Nullable String text(InternalRow row, int column) {
    return row.isNullAt(column) ? null : row.getString(column);
  }

  private static Map<String, String> map(InternalRow row, int column) {
    if (row.isNullAt(column)) {
      return Map.of();
    }
    MapData entries = row.getMap(column);
    Map<String, String> map = new HashMap<>();
    for (int i = 0; i < entries.numElements(); i++) {
      String key = entries.keyArray().getUTF8String(i).toString();
      if (entries.valueArray().isNullAt(i)) {
        throw new IllegalArgumentException("the option '" + key + "' is null");
      }
      map.put(key, entries.valueArray().getUTF8String(i).toString());
    }
    return map;
  }
}

package dev.dovetail.spark.internal;

import dev.dovetail.iceberg.internal.table.OwnScans;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.io.CloseableIterable;

/** A table whose scans plan only the given data files. Iceberg's action takes no list of files. */
final class SomeFiles extends BaseTable {
  private final transient Table whole;
  private final transient Set<String> locations;

  SomeFiles(Table whole, Set<String> locations) {
    super(((HasTableOperations) whole).operations(), whole.name());
    this.whole = whole;
    this.locations = locations;
  }

  @Override
  public TableScan newScan() {
    return narrowed(OwnScans.of(whole));
  }

  private TableScan narrowed(TableScan scan) {
    return (TableScan)
        Proxy.newProxyInstance(
            TableScan.class.getClassLoader(),
            new Class<?>[] {TableScan.class},
            (proxy, method, arguments) -> {
              if (method.getName().equals("planFiles")) {
                return CloseableIterable.filter(scan.planFiles(), this::isAmongThem);
              }
              try {
                Object answer = method.invoke(scan, arguments);
                return answer instanceof TableScan refined ? narrowed(refined) : answer;
              } catch (InvocationTargetException e) {
                throw Objects.requireNonNull(e.getCause());
              }
            });
  }

  private boolean isAmongThem(FileScanTask task) {
    return locations.contains(task.file().location());
  }
}

package dev.dovetail.iceberg.internal.commit;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Collection;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableOperations;

/**
 * Sees whether a commit got as far as the catalog. Iceberg's exceptions do not say, so a disk that
 * fills while the manifests are written would leave the commit's fate unknown.
 */
final class CommitWatch {
  private final Table table;
  private final Queue<String> metadataFiles = new ConcurrentLinkedQueue<>();
  private final Set<String> called = ConcurrentHashMap.newKeySet();

  CommitWatch(Table plain) {
    table =
        plain instanceof BaseTable base
            ? new BaseTable(watch(base.operations()), base.name(), base.reporter())
            : plain;
  }

  private TableOperations watch(TableOperations operations) {
    return (TableOperations)
        Proxy.newProxyInstance(
            TableOperations.class.getClassLoader(),
            new Class<?>[] {TableOperations.class},
            (proxy, method, arguments) -> {
              called.add(method.getName());
              try {
                Object answer = method.invoke(operations, arguments);
                if (method.getName().equals("metadataFileLocation")) {
                  metadataFiles.add((String) answer);
                }
                return answer;
              } catch (InvocationTargetException e) {
                throw Objects.requireNonNull(e.getCause());
              }
            });
  }

  /** Only the updates of this table are watched. */
  Table table() {
    return table;
  }

  /** Comes before each commit. */
  void reset() {
    called.clear();
    metadataFiles.clear();
  }

  /** False also for an update that was not watched, since each begins with a refresh. */
  boolean stoppedShortOfCatalog() {
    return called.contains("refresh") && !called.contains("commit");
  }

  /** The manifests and lists that the commit has named, whether or not it wrote them. */
  Collection<String> metadataFiles() {
    return metadataFiles;
  }
}

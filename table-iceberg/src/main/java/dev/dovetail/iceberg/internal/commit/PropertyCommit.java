package dev.dovetail.iceberg.internal.commit;

import dev.dovetail.iceberg.CommitUnknownException;
import dev.dovetail.iceberg.PathTables;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.exceptions.CleanableFailure;

/** Changes a table's properties, and says truthfully what became of that. */
public final class PropertyCommit {
  private PropertyCommit() {}

  public static void apply(Table table, Map<String, String> values, Set<String> removals)
      throws IOException {
    PathTables.requireSafeCommits(table);
    UpdateProperties update = table.updateProperties();
    values.forEach(update::set);
    removals.forEach(update::remove);
    try {
      update.commit();
    } catch (RuntimeException e) {
      String reason = TrackedCommits.firstLine(e);
      throw e instanceof CleanableFailure
          ? new IOException(table.name() + ": its properties were not changed: " + reason, e)
          : new CommitUnknownException(
              table.name() + ": its properties may or may not have changed: " + reason,
              List.of(),
              e);
    }
  }
}

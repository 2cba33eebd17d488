package dev.dovetail.iceberg.lifecycle;

import dev.dovetail.engine.inspect.Finding;
import dev.dovetail.engine.inspect.Inspection;
import dev.dovetail.iceberg.TableRewrite;
import dev.dovetail.iceberg.inspect.TableInspection;
import dev.dovetail.iceberg.internal.plan.FileEdit;
import dev.dovetail.iceberg.internal.run.EditRun;
import dev.dovetail.iceberg.internal.table.OwnScans;
import dev.dovetail.iceberg.internal.table.TableState;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;

/**
 * Removes the bytes of columns that have been dropped from the schema, and copies the others. No
 * query of the current table sees a change, so it commits a replace. A filter picks files.
 *
 * <pre>{@code
 * CompactionResult result = DroppedColumnPurge.builder(table).plan().execute();
 * }</pre>
 */
public final class DroppedColumnPurge extends EditBuilder<DroppedColumnPurge> {
  private DroppedColumnPurge(Table table) {
    super(table);
  }

  public static DroppedColumnPurge builder(Table table) {
    return new DroppedColumnPurge(table);
  }

  @Override
  DroppedColumnPurge self() {
    return this;
  }

  /** Reads the files' footers, and writes nothing. */
  public TableRewrite plan() throws IOException {
    return planOnLatest(
        start -> {
          Schema schema = start.metadata().schema();
          Expression filter = boundFilter(schema);
          // Ids are never used twice, so a gap among them is a dropped field.
          boolean hasDropped = schema.idToName().size() < start.metadata().lastColumnId();
          Set<String> files = hasDropped ? filesThatMayHoldThem(start, filter) : Set.of();
          return new EditRun(
              start,
              filter,
              task -> files.contains(task.file().location()),
              new FileEdit.Renew(),
              settings());
        });
  }

  /** Those without a readable footer are among them: each is then converted, or reported. */
  private static Set<String> filesThatMayHoldThem(TableState start, Expression filter)
      throws IOException {
    Set<String> files = new HashSet<>();
    if (start.head() != null) {
      Inspection layout =
          TableInspection.of(OwnScans.of(start.table()).useRef(start.branch()).filter(filter))
              .layout();
      layout.skipped().forEach(skip -> files.add(skip.file()));
      for (Finding finding : layout.findings()) {
        if (finding.kind() == Finding.Kind.DROPPED_COLUMNS
            || finding.kind() == Finding.Kind.UNREADABLE_FILE) {
          files.addAll(finding.files());
        }
      }
    }
    return files;
  }
}

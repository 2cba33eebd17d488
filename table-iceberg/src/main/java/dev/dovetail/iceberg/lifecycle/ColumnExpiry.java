package dev.dovetail.iceberg.lifecycle;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.ProgressListener;
import dev.dovetail.iceberg.CommitUnknownException;
import dev.dovetail.iceberg.PartialCommitException;
import dev.dovetail.iceberg.TableRewrite;
import dev.dovetail.iceberg.internal.plan.FileEdit;
import dev.dovetail.iceberg.internal.run.EditRun;
import dev.dovetail.iceberg.internal.run.ExpirySurvey;
import dev.dovetail.iceberg.internal.run.RewriteRun;
import dev.dovetail.iceberg.internal.schema.ColumnNames;
import dev.dovetail.iceberg.internal.table.ProtectedColumns;
import dev.dovetail.iceberg.internal.table.TableState;
import dev.dovetail.iceberg.policy.Policies;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToIntFunction;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.actions.RewriteFileGroup;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/**
 * Sets columns to null in exactly the rows that match a filter, and copies the other columns. It
 * commits an overwrite, so older snapshots keep the values until they expire.
 *
 * <pre>{@code
 * ColumnExpiry expiry = ColumnExpiry.builder(table).column("payload").where("day < '2024-03-01'").plan();
 * CompactionResult result = expiry.execute();
 * }</pre>
 */
public final class ColumnExpiry implements TableRewrite {
  /** How often values are followed into the files that other writers have moved them to. */
  private static final int MOST_PASSES = 4;

  /**
   * A snapshot that may still hold expired values.
   *
   * @param refs the tags and branches that point at it
   */
  public record Holder(long snapshotId, Instant time, List<String> refs) {}

  private final TableState start;
  private final FileEdit.Expire edit;
  private final EditRun.Settings settings;
  private final ExpirySurvey survey;
  private final EditRun run;
  private final List<ColumnExpiry> passes = new ArrayList<>();

  private ColumnExpiry(TableState start, FileEdit.Expire edit, EditRun.Settings settings)
      throws IOException {
    this.start = start;
    this.edit = edit;
    this.settings = settings;
    new ProtectedColumns(start).refuse(edit.fieldIds());
    survey = new ExpirySurvey(start, edit, settings.engine());
    run = new EditRun(start, edit.files(start.metadata().schema()), survey::picks, edit, settings);
  }

  public static Builder builder(Table table) {
    return new Builder(table);
  }

  /** By their full names. */
  public List<String> columns() {
    return edit.fieldIds().stream()
        .sorted()
        .map(start.metadata().schema()::findColumnName)
        .toList();
  }

  /** The rows that match in the files to be rewritten, before any delete files are applied. */
  public long matchingRows() {
    return groups().stream()
        .flatMap(group -> group.fileScanTasks().stream())
        .mapToLong(task -> survey.matchingRows(task.file().location()))
        .sum();
  }

  @Override
  public List<RewriteFileGroup> groups() {
    return run.groups();
  }

  @Override
  public CompactionResult estimate() throws IOException {
    return run.estimate();
  }

  /** The files that it reports as skipped or failed still hold their values. */
  @Override
  public CompactionResult execute(ProgressListener progress) throws IOException {
    CompactionResult result = run.execute(progress);
    for (int pass = 2; !movedAway(result).isEmpty(); pass++) {
      List<String> moved = movedAway(result);
      // The next pass meets the other skipped files again.
      result = result.withSkipped(List.of());
      result =
          CompactionResult.sum(
              List.of(
                  result,
                  pass > MOST_PASSES
                      ? CompactionResult.failing(moved, "other writers keep moving their rows")
                      : again(result)));
    }
    return result;
  }

  private static List<String> movedAway(CompactionResult result) {
    return result.skipped().stream()
        .filter(skip -> skip.reason().equals(RewriteRun.REMOVED))
        .map(CompactionResult.Skipped::file)
        .toList();
  }

  private CompactionResult again(CompactionResult soFar) throws IOException {
    try {
      ColumnExpiry pass = EditBuilder.planOnLatest(start.table(), start.branch(), this::replan);
      passes.add(pass);
      return pass.run.execute();
    } catch (CommitUnknownException e) {
      throw e;
    } catch (PartialCommitException e) {
      CompactionResult both = CompactionResult.sum(List.of(soFar, e.result()));
      throw new PartialCommitException(String.valueOf(e.getMessage()), both, e);
    } catch (IOException | IllegalArgumentException e) {
      throw soFar.snapshotIds().isEmpty()
          ? new IOException(e.getMessage(), e)
          : new PartialCommitException(String.valueOf(e.getMessage()), soFar, e);
    }
  }

  /** After a rename, the filter's names might mean other columns. */
  private ColumnExpiry replan(TableState now) throws IOException {
    if (now.metadata().currentSchemaId() != start.metadata().currentSchemaId()) {
      throw new IOException(start.table().name() + ": its schema has changed, so run this again");
    }
    return new ColumnExpiry(now, edit, settings);
  }

  /**
   * The snapshots whose files may hold values that this expires, oldest first. It reads the
   * manifests of all snapshots, and leaves one out only if those or this plan show it to be clean.
   */
  public List<Holder> holders() throws IOException {
    return EditBuilder.planOnLatest(
        start.table(),
        start.branch(),
        now -> new ValueHolders(now, start.metadata().schema(), edit, this::isClean).find());
  }

  private boolean isClean(String file) {
    return survey.foundClean(file)
        || run.wrote(file)
        || passes.stream().anyMatch(pass -> pass.isClean(file));
  }

  /** Collects the columns and the filter, both of which are required. */
  public static final class Builder extends EditBuilder<Builder> {
    private final List<ToIntFunction<Schema>> fields = new ArrayList<>();
    private @Nullable Instant olderThan;

    private Builder(Table table) {
      super(table);
    }

    @Override
    Builder self() {
      return this;
    }

    /** A column or a nested field, as in {@code address.zip}, or a field id, as in {@code #7}. */
    public Builder column(String name) {
      fields.add(schema -> ColumnNames.find(schema, name).fieldId());
      return this;
    }

    public Builder field(int fieldId) {
      fields.add(schema -> fieldId);
      return this;
    }

    /** A filter for the rows from before this time, by the table's policy {@code age-column}. */
    public Builder olderThan(Instant time) {
      olderThan = time;
      return this;
    }

    /** Finds the files with values to expire. It reads the filter's columns, and writes nothing. */
    public ColumnExpiry plan() throws IOException {
      if (fields.isEmpty() || (!hasFilter() && olderThan == null)) {
        throw new IllegalArgumentException(
            "name a column, and the rows in which to expire it; the filter true means all rows");
      }
      return planOnLatest(
          start -> {
            Schema schema = start.metadata().schema();
            Set<Integer> ids = new TreeSet<>();
            fields.forEach(field -> ids.add(field.applyAsInt(schema)));
            Expression where = boundFilter(schema);
            if (olderThan != null) {
              where =
                  Expressions.and(where, Policies.of(start).requireAgeColumn().before(olderThan));
            }
            return new ColumnExpiry(start, new FileEdit.Expire(ids, where), settings());
          });
    }
  }
}

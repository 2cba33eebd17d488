package dev.dovetail.iceberg.lifecycle;

import dev.dovetail.format.meta.Compression;
import dev.dovetail.iceberg.TableRewrite;
import dev.dovetail.iceberg.internal.plan.ColdMark;
import dev.dovetail.iceberg.internal.plan.FileEdit;
import dev.dovetail.iceberg.internal.run.EditRun;
import dev.dovetail.iceberg.internal.table.TableState;
import dev.dovetail.iceberg.policy.AgeColumn;
import dev.dovetail.iceberg.policy.Policies;
import java.io.IOException;
import java.time.Instant;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/**
 * Recompresses the files whose rows are all old, page by page. The new files are marked, so this
 * happens once, and later compactions keep their codec. What is not given here comes from the
 * table's {@link Policies}; a filter picks among the old files.
 *
 * <pre>{@code
 * CompactionResult result = ColdRecompression.builder(table).plan().execute();
 * }</pre>
 */
public final class ColdRecompression extends EditBuilder<ColdRecompression> {
  private @Nullable Instant olderThan;
  private @Nullable Compression codec;

  private ColdRecompression(Table table) {
    super(table);
  }

  public static ColdRecompression builder(Table table) {
    return new ColdRecompression(table);
  }

  @Override
  ColdRecompression self() {
    return this;
  }

  /** By the table's age column. With a filter, and without this or a policy, age does not count. */
  public ColdRecompression olderThan(Instant time) {
    olderThan = time;
    return this;
  }

  public ColdRecompression codec(Compression value) {
    codec = value;
    return this;
  }

  /** Reads manifests, but no data file. */
  public TableRewrite plan() throws IOException {
    return planOnLatest(this::plan);
  }

  private TableRewrite plan(TableState start) throws IOException {
    Policies policies = Policies.of(start);
    Compression wanted = codec != null ? codec : policies.coldCodec();
    Optional<Instant> cutoff =
        Optional.ofNullable(olderThan).or(() -> policies.coldAfter().map(Instant.now()::minus));
    if (cutoff.isEmpty() && !hasFilter()) {
      throw new IllegalArgumentException(
          "say which files are cold: by --older-than, --where or the policy cold.after");
    }
    Expression filter = boundFilter(start.metadata().schema());
    Set<String> warm = new HashSet<>();
    if (cutoff.isPresent()) {
      AgeColumn age = policies.requireAgeColumn();
      start.scan(age.since(cutoff.get()), Set.of(), task -> warm.add(task.file().location()));
      filter = Expressions.and(filter, age.before(cutoff.get()));
    }
    return new EditRun(
        start,
        filter,
        task ->
            !warm.contains(task.file().location())
                && !ColdMark.of(task).equals(Optional.of(wanted)),
        new FileEdit.Cool(wanted),
        settings());
  }
}

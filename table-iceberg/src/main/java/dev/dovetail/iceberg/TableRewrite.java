package dev.dovetail.iceberg;

import dev.dovetail.engine.CompactionPlan;
import java.io.IOException;
import java.util.List;
import org.apache.iceberg.actions.RewriteFileGroup;

/**
 * Planned work on a table's data files, which runs once. After an {@link IOException} the table is
 * as it was, unless it is a {@link CommitUnknownException} or a {@link PartialCommitException}.
 */
public interface TableRewrite extends CompactionPlan {
  /** The groups, in the order in which they start. */
  List<RewriteFileGroup> groups();

  @Override
  default long inputBytes() {
    return groups().stream().mapToLong(RewriteFileGroup::inputFilesSizeInBytes).sum();
  }
}

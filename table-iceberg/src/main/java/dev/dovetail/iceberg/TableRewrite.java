package dev.dovetail.iceberg;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.ProgressListener;
import java.io.IOException;
import java.util.List;
import org.apache.iceberg.actions.RewriteFileGroup;

/**
 * Planned work on a table's data files. After an {@link IOException} the table is as it was, unless
 * it is a {@link CommitUnknownException} or a {@link PartialCommitException}.
 */
public interface TableRewrite {
  /** The groups, in the order in which they start. */
  List<RewriteFileGroup> groups();

  default long inputBytes() {
    return groups().stream().mapToLong(RewriteFileGroup::inputFilesSizeInBytes).sum();
  }

  /** What {@link #execute} would do. Nothing is written to the table. */
  CompactionResult estimate() throws IOException;

  /** Rewrites the files and commits them. A plan runs once. */
  CompactionResult execute(ProgressListener progress) throws IOException;

  default CompactionResult execute() throws IOException {
    return execute(ProgressListener.NONE);
  }
}

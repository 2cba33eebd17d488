package dev.dovetail.iceberg.internal.rewrite;

import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.ProgressListener;
import dev.dovetail.iceberg.internal.plan.RewriteSpec;
import java.io.IOException;
import java.util.List;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.actions.RewriteDataFiles;
import org.apache.iceberg.actions.RewriteFileGroup;

/** Rewrites the groups of one run, in this JVM or elsewhere. Many threads call it at once. */
public interface GroupRunner extends AutoCloseable {
  /** Opens the runner of a run that has groups. After a conflict, a group comes to it again. */
  @FunctionalInterface
  interface Factory {
    GroupRunner open(Table table, RewriteSpec spec, List<RewriteFileGroup> groups)
        throws IOException;
  }

  /**
   * Writes new files for a group, under names that no other call uses. A call that fails or is
   * interrupted removes what it wrote.
   *
   * @throws java.io.InterruptedIOException to end the whole run, even one with partial progress
   */
  GroupOutcome rewrite(List<FileScanTask> files, ProgressListener progress) throws IOException;

  /** How many groups it wants at once, unless {@code max-concurrent-file-group-rewrites} says. */
  default int concurrentGroups(EngineOptions engine) {
    // More than the cores, since a small group mostly waits for its files.
    return Math.max(
        RewriteDataFiles.MAX_CONCURRENT_FILE_GROUP_REWRITES_DEFAULT, 2 * engine.threads() + 2);
  }

  @Override
  void close();
}

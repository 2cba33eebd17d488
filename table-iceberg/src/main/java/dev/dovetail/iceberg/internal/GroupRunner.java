package dev.dovetail.iceberg.internal;

import dev.dovetail.engine.ProgressListener;
import java.io.IOException;
import java.util.List;
import org.apache.iceberg.FileScanTask;

/** Rewrites the groups of one run, in this JVM or elsewhere. Many threads call it at once. */
public interface GroupRunner extends AutoCloseable {
  /**
   * Writes new files for a group, under names that no other call uses. A call that fails or is
   * interrupted removes what it wrote.
   */
  GroupOutcome rewrite(List<FileScanTask> files, ProgressListener progress) throws IOException;

  @Override
  void close();
}

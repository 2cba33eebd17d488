package dev.dovetail.engine.folder.internal;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.ProgressListener;
import java.io.IOException;

/** The listed files of a job, and what becomes of them. */
public interface FolderPlan {
  long inputBytes();

  CompactionResult estimate() throws IOException;

  CompactionResult execute(ProgressListener progress) throws IOException;
}

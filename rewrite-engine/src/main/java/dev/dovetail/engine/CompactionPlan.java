package dev.dovetail.engine;

import java.io.IOException;

/** Planned work on the files of folders or of a table. */
public interface CompactionPlan {
  /** What the calls to a {@link ProgressListener} add up to. */
  long inputBytes();

  /** What {@link #execute} would do, going by footers. Nothing is changed. */
  CompactionResult estimate() throws IOException;

  /** Writes the new files, and publishes or commits them. */
  CompactionResult execute(ProgressListener progress) throws IOException;

  default CompactionResult execute() throws IOException {
    return execute(ProgressListener.NONE);
  }
}

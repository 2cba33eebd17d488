package dev.dovetail.cli;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.ProgressListener;
import java.io.IOException;

/** A planned compaction, of whatever kind of input. */
interface Compaction {
  long inputBytes();

  CompactionResult estimate() throws IOException;

  CompactionResult execute(ProgressListener progress) throws IOException;
}

package dev.dovetail.engine;

import dev.dovetail.format.io.SourceFile;
import java.io.Serializable;
import java.util.List;

/** What the rewrite of one group would do, going by footers alone. */
public record GroupEstimate(
    List<SourceFile> rewritten,
    List<SkippedFile> skipped,
    long rowCount,
    long inputRowGroups,
    long outputFiles,
    long outputRowGroups,
    long outputBytes,
    List<TierWork> work) {

  /** Stored bytes of input chunks that one rewriter would take for one reason. */
  public record TierWork(String tier, String reason, long bytes) implements Serializable {}
}

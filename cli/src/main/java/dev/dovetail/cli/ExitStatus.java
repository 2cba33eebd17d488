package dev.dovetail.cli;

import dev.dovetail.engine.CompactionResult;

/** The statuses that scripts rely on. */
final class ExitStatus {
  static final int DONE = 0;

  /** Nothing was changed. */
  static final int FAILED = 1;

  static final int USAGE = 2;

  /** A part failed, and a part was committed. */
  static final int PARTIAL = 3;

  static final int COMMIT_UNKNOWN = 4;
  static final int DIFFERENT = 5;

  private ExitStatus() {}

  /** For a run that has failures, and this to show for the rest. */
  static int ofFailure(CompactionResult result) {
    return result.before().files() > 0 || result.removedDeleteFiles() > 0 ? PARTIAL : FAILED;
  }
}

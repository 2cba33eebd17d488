package dev.dovetail.cli;

/** The statuses that scripts rely on. */
final class ExitStatus {
  static final int DONE = 0;

  /** Nothing was changed. */
  static final int FAILED = 1;

  static final int USAGE = 2;
  static final int COMMIT_UNKNOWN = 4;
  static final int DIFFERENT = 5;

  private ExitStatus() {}
}

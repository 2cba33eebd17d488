package dev.dovetail.iceberg;

import java.io.IOException;
import java.util.List;

/** The commit may or may not have landed, so the files written for it were kept. */
public final class CommitUnknownException extends IOException {
  private final List<String> keptFiles;

  public CommitUnknownException(String message, List<String> keptFiles, Throwable cause) {
    super(message, cause);
    this.keptFiles = List.copyOf(keptFiles);
  }

  /** The new data files: part of the table if the commit landed, and orphans otherwise. */
  public List<String> keptFiles() {
    return keptFiles;
  }
}

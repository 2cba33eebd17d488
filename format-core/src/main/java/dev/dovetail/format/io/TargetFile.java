package dev.dovetail.format.io;

import java.io.IOException;

/** A file to write, on any store. */
public interface TargetFile {
  String name();

  /** Creates the file, which must not exist yet. */
  ByteSink create() throws IOException;

  /** Removes the file if it exists. */
  void delete() throws IOException;
}

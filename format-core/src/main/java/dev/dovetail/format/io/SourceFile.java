package dev.dovetail.format.io;

import java.io.IOException;

/** A file to read, on any store. It holds no open handle. */
public interface SourceFile {
  /** A file up to this length is read in one request. */
  long LARGEST_WHOLE_READ = 16 << 20;

  /** The name by which messages call the file. */
  String name();

  long length();

  /** Opens the file; this may happen more than once. */
  ByteSource open() throws IOException;

  /** Whether a read costs next to nothing, so that many small ones beat one large one. */
  default boolean isLocal() {
    return false;
  }

  /**
   * Says that all of this small file will be read soon, so that a read of its footer may as well
   * fetch the rest.
   */
  default void expectWholeRead() {}
}

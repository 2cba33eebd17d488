package dev.dovetail.engine;

import dev.dovetail.format.io.SourceFile;
import dev.dovetail.format.read.ParquetFile;
import java.io.IOException;

/**
 * Decides, from its footer, what becomes of each input of a group. Many threads call it at once.
 */
public interface InputPolicy {
  /** Reads a Parquet file's footer, and perhaps all of it. */
  @FunctionalInterface
  interface Opener {
    ParquetFile open(SourceFile file) throws IOException;
  }

  /**
   * Opens an input, or a {@link ConvertedFile} in its place. It may be asked more than once. An
   * {@link dev.dovetail.format.UnsupportedParquetException} skips the input.
   */
  default ParquetFile open(SourceFile file, Opener opener) throws IOException {
    return opener.open(file);
  }

  /** May be asked more than once for a file, and must answer the same. Throwing fails the group. */
  Admission admit(ParquetFile file) throws IOException;

  /** Whether some stored columns are left out, so that even small files are not read whole. */
  default boolean dropsColumns() {
    return false;
  }

  /** Whether a group whose inputs hold no rows still gets a file, to keep its schema. */
  default boolean keepsEmptyOutput() {
    return false;
  }
}

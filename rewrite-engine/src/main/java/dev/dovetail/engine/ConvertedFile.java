package dev.dovetail.engine;

import dev.dovetail.format.io.ByteSource;
import dev.dovetail.format.io.SourceFile;
import java.io.IOException;

/**
 * A Parquet copy of an input that the engine cannot read as it is.
 *
 * @param name the input's own
 */
public record ConvertedFile(String name, SourceFile copy) implements SourceFile {
  /** Reports count its bytes under this tier, since every row was decoded to make it. */
  public static final String TIER = "row";

  @Override
  public long length() {
    return copy.length();
  }

  @Override
  public ByteSource open() throws IOException {
    return copy.open();
  }

  @Override
  public boolean isLocal() {
    return copy.isLocal();
  }
}

package dev.dovetail.catalog.internal;

import java.io.IOException;
import java.io.InputStream;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.ResolvingFileIO;

/**
 * Picks the store by each location's scheme, and fails at once if a table's store cannot be used.
 * Iceberg would try the metadata file twenty times, for minutes, even with a wrong password. It
 * stops only for a {@link NotFoundException}.
 */
public final class FailFastFileIO extends ResolvingFileIO {
  private volatile boolean reachedStore;

  @Override
  public InputFile newInputFile(String location) {
    if (!reachedStore && location.endsWith(".metadata.json")) {
      try (InputStream in = super.newInputFile(location).newStream()) {
        in.readNBytes(1);
        reachedStore = true;
      } catch (IOException | RuntimeException e) {
        throw new NotFoundException(e, "cannot read %s", location);
      }
    }
    return super.newInputFile(location);
  }
}

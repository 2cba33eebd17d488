package dev.dovetail.format.io;

import java.io.IOException;
import java.time.Instant;

/** A file or folder as it was when its store was asked. */
public record StoreEntry(Location location, Kind kind, long length, Instant modified)
    implements SourceFile {
  /** A link is one that was not followed, or that leads nowhere. */
  public enum Kind {
    FILE,
    FOLDER,
    LINK,
    OTHER
  }

  public boolean isFolder() {
    return kind == Kind.FOLDER;
  }

  public String fileName() {
    return location.fileName();
  }

  @Override
  public String name() {
    return location.name();
  }

  @Override
  public ByteSource open() throws IOException {
    return location.store().open(this);
  }

  @Override
  public boolean isLocal() {
    return location.store().isLocal();
  }
}

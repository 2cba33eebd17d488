package dev.dovetail.iceberg.cleanup;

import org.apache.iceberg.ContentFile;

/**
 * A file that a table's metadata refers to.
 *
 * @param bytes as the metadata gives it, which it does not for a manifest list or metadata file
 */
public record TableFile(String location, Kind kind, long bytes) {
  static final long UNKNOWN_SIZE = 0;

  /** What the file holds. */
  public enum Kind {
    DATA,
    POSITION_DELETE,
    EQUALITY_DELETE,
    MANIFEST,
    MANIFEST_LIST,
    STATISTICS,
    METADATA
  }

  static TableFile of(ContentFile<?> file) {
    Kind kind =
        switch (file.content()) {
          case POSITION_DELETES -> Kind.POSITION_DELETE;
          case EQUALITY_DELETES -> Kind.EQUALITY_DELETE;
          default -> Kind.DATA;
        };
    return new TableFile(file.location(), kind, file.fileSizeInBytes());
  }
}

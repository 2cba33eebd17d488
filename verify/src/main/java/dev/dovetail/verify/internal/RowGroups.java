package dev.dovetail.verify.internal;

import dev.dovetail.engine.ProgressListener;
import dev.dovetail.format.io.SourceFile;
import java.io.IOException;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Walks the row groups of some files in order, reading each footer when it is reached. */
final class RowGroups {
  private final Iterator<SourceFile> files;
  private final StoredFile.Layouts layouts;
  private final ProgressListener progress;
  private Iterator<StoredRowGroup> groups = Collections.emptyIterator();
  private @Nullable StoredRowGroup current;
  private long offset;

  RowGroups(List<SourceFile> files, StoredFile.Layouts layouts, ProgressListener progress) {
    this.files = files.iterator();
    this.layouts = layouts;
    this.progress = progress;
  }

  /** The rest of the current row group, or null after the last row. */
  @Nullable Slice peek() throws IOException {
    while (current == null) {
      if (groups.hasNext()) {
        current = groups.next();
      } else if (files.hasNext()) {
        groups = new StoredFile(files.next(), layouts).rowGroups().iterator();
      } else {
        return null;
      }
    }
    return new Slice(current, offset, current.rows() - offset);
  }

  /** Moves past the first rows of what {@link #peek} gave. */
  Slice take(long rows) {
    StoredRowGroup group = Objects.requireNonNull(current);
    Slice taken = new Slice(group, offset, rows);
    offset += rows;
    if (offset == group.rows()) {
      progress.advance(group.block().getCompressedSize());
      current = null;
      offset = 0;
    }
    return taken;
  }
}

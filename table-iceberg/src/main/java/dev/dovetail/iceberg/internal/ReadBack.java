package dev.dovetail.iceberg.internal;

import dev.dovetail.engine.VerificationException;
import java.io.IOException;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * Compares new files with old ones through Iceberg's own reader, which finds columns by field id.
 */
record ReadBack(FileIO io, Schema schema) {
  void requireSameRows(List<DataFile> before, List<DataFile> after) throws IOException {
    String files = "the files that replace " + before.get(0).location() + " and its group";
    try (CloseableIterable<Record> oldRows = read(before);
        CloseableIterable<Record> newRows = read(after)) {
      Iterator<Record> actual = newRows.iterator();
      long row = 0;
      for (Record expected : oldRows) {
        if (!actual.hasNext() || !same(expected, actual.next())) {
          throw new VerificationException(files + " differ from them in row " + row);
        }
        row++;
      }
      if (actual.hasNext()) {
        throw new VerificationException(files + " have more than their " + row + " rows");
      }
    } catch (RuntimeException e) {
      throw new IOException("Iceberg's reader could not check " + files + ": " + e.getMessage(), e);
    }
  }

  private CloseableIterable<Record> read(List<DataFile> files) {
    Iterable<CloseableIterable<Record>> readers = () -> files.stream().map(this::read).iterator();
    return CloseableIterable.concat(readers);
  }

  private CloseableIterable<Record> read(DataFile file) {
    return FormatModelRegistry.<Record, Object>readBuilder(
            FileFormat.PARQUET, Record.class, io.newInputFile(file))
        .project(schema)
        .build();
  }

  /** A record's own equality compares the arrays of fixed columns by identity. */
  private static boolean same(@Nullable Object a, @Nullable Object b) {
    if (a instanceof Record left && b instanceof Record right) {
      for (int i = 0; i < left.size(); i++) {
        if (!same(left.get(i), right.get(i))) {
          return false;
        }
      }
      return true;
    }
    if (a instanceof Map<?, ?> left && b instanceof Map<?, ?> right) {
      return same(left.keySet(), right.keySet()) && same(left.values(), right.values());
    }
    if (a instanceof Collection<?> left && b instanceof Collection<?> right) {
      Iterator<?> others = right.iterator();
      return left.size() == right.size()
          && left.stream().allMatch(item -> same(item, others.next()));
    }
    return Objects.deepEquals(a, b);
  }
}

package dev.dovetail.engine.folder.internal;

import dev.dovetail.engine.Reordering;
import dev.dovetail.engine.folder.FolderListing;
import dev.dovetail.format.io.SourceFile;
import dev.dovetail.format.order.BoundOrder;
import dev.dovetail.format.order.KeyName;
import dev.dovetail.format.order.KeyTransform;
import dev.dovetail.format.order.RowOrder;
import dev.dovetail.format.read.ParquetFile;
import dev.dovetail.format.schema.Field;
import dev.dovetail.format.schema.Schema;
import java.io.IOException;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The row order of a job on folders. Files that lack one of its columns have null there. */
public record FolderOrder(RowOrder order, KeyTransform.Source transforms) {
  private static final int NAMES_SHOWN = 8;

  Reordering reordering() {
    return Reordering.by(order, transforms).withAbsentKeysAsNull();
  }

  /**
   * Reads footers only until every key has been found, which is usually the first. A partition
   * column need not be, since it has one value in each folder.
   */
  void requireMatches(FolderListing listing, ColumnChanges changes) throws IOException {
    Set<KeyName> unmatched = new LinkedHashSet<>();
    order.keys().forEach(key -> unmatched.add(key.column()));
    if (!unmatched.stream().allMatch(name -> isPartition(name, listing))) {
      unmatched.removeIf(name -> isPartition(name, listing));
    }
    Set<Schema> seen = new LinkedHashSet<>();
    for (Iterator<? extends SourceFile> each = listing.files().iterator();
        each.hasNext() && !unmatched.isEmpty(); ) {
      Optional<ParquetFile> file = changes.open(each.next());
      if (file.isPresent() && seen.add(file.get().footer().schema())) {
        Schema kept = changes.project(file.get()).kept().toSchema();
        BoundOrder.of(order, kept, transforms, true);
        unmatched.removeIf(name -> name.find(kept).isPresent());
      }
    }
    if (!seen.isEmpty() && !unmatched.isEmpty()) {
      KeyName name = unmatched.iterator().next();
      String reason =
          isPartition(name, listing)
              ? "only the folders' names hold it, so it has one value in each; name a column of the files"
              : whyAbsent(name, seen);
      throw new IllegalArgumentException("cannot sort by " + name + ": " + reason);
    }
  }

  private static boolean isPartition(KeyName name, FolderListing listing) {
    return name instanceof KeyName.Named named
        && ColumnChanges.isPartitionedBy(listing, String.join(".", named.path()));
  }

  private static String whyAbsent(KeyName name, Set<Schema> stored) {
    if (stored.stream().anyMatch(schema -> name.find(schema).isPresent())) {
      return "it is dropped";
    }
    List<Field> fields = stored.iterator().next().fields();
    return "no input file has such a column; the first has "
        + fields.stream().limit(NAMES_SHOWN).map(Field::name).collect(Collectors.joining(", "))
        + (fields.size() > NAMES_SHOWN ? " and more" : "");
  }
}

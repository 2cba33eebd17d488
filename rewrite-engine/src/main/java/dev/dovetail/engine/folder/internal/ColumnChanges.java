package dev.dovetail.engine.folder.internal;

import dev.dovetail.engine.SkippedFile;
import dev.dovetail.engine.folder.FolderListing;
import dev.dovetail.engine.folder.internal.schema.ColumnName;
import dev.dovetail.engine.folder.internal.schema.Node;
import dev.dovetail.engine.folder.internal.schema.Projection;
import dev.dovetail.format.UnsupportedParquetException;
import dev.dovetail.format.io.SourceFile;
import dev.dovetail.format.read.ParquetFile;
import dev.dovetail.format.schema.LogicalType;
import dev.dovetail.format.schema.PhysicalType;
import dev.dovetail.format.schema.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The column operations of a job. */
public record ColumnChanges(
    List<ColumnName> drops, List<ColumnName> bloomFilters, boolean mergeSchemas) {

  /** Reads footers only until every name has been found, which is usually the first. */
  public void requireMatches(List<? extends SourceFile> files) throws IOException {
    Set<ColumnName> unmatchedDrops = new LinkedHashSet<>(drops);
    Set<ColumnName> unmatchedFilters = new LinkedHashSet<>(bloomFilters);
    Set<Schema> seen = new HashSet<>();
    for (SourceFile file : files) {
      if (unmatchedDrops.isEmpty() && unmatchedFilters.isEmpty()) {
        return;
      }
      Optional<ParquetFile> opened = open(file);
      if (opened.isPresent() && seen.add(opened.get().footer().schema())) {
        Projection projection = project(opened.get());
        unmatchedDrops.removeIf(name -> name.find(projection.stored()).isPresent());
        unmatchedFilters.removeIf(name -> name.find(projection.kept()).isPresent());
      }
    }
    if (!files.isEmpty() && !unmatchedDrops.isEmpty()) {
      throw unmatched("cannot drop ", unmatchedDrops, "no input file has such a column");
    }
    if (!files.isEmpty() && !unmatchedFilters.isEmpty()) {
      throw unmatched(
          "cannot add a bloom filter to ", unmatchedFilters, "no output would have such a column");
    }
  }

  private static IllegalArgumentException unmatched(
      String what, Set<ColumnName> names, String reason) {
    String name = names.iterator().next().text();
    return new IllegalArgumentException(
        what
            + name
            + ": "
            + reason
            + (name.contains(",") ? "; for several columns, repeat the option" : ""));
  }

  /** One for each dropped column whose values the output's folder names still show. */
  List<String> partitionWarnings(FolderListing listing) {
    List<String> warnings = new ArrayList<>();
    for (ColumnName name : drops) {
      if (isPartitionedBy(listing, name.text())) {
        warnings.add(
            "the column "
                + name.text()
                + " is dropped from the files, but the names of the partition folders still hold its values");
      }
    }
    return warnings;
  }

  static boolean isPartitionedBy(FolderListing listing, String column) {
    String start = column + "=";
    return listing.folders().stream()
        .flatMap(folder -> Arrays.stream(folder.relative().split("/", -1)))
        .anyMatch(name -> name.regionMatches(true, 0, start, 0, start.length()));
  }

  /** Empty for a file that will pass through. */
  Optional<ParquetFile> open(SourceFile file) throws IOException {
    try {
      return Optional.of(ParquetFile.open(file));
    } catch (UnsupportedParquetException e) {
      requireMayPassThrough(List.of(new SkippedFile(file, e.reason())));
      return Optional.empty();
    }
  }

  public void requireMayPassThrough(List<SkippedFile> skipped) throws IOException {
    if (!drops.isEmpty() && !skipped.isEmpty()) {
      SkippedFile first = skipped.get(0);
      throw new IOException(
          first.file().name()
              + " cannot be rewritten ("
              + first.reason()
              + "), and a copy would keep the dropped columns. Leave it out of the inputs.");
    }
  }

  Projection project(ParquetFile file) {
    try {
      Projection projection = Projection.of(file.footer().schema(), drops);
      if (mergeSchemas && projection.addsLevels()) {
        throw new IllegalArgumentException(
            "the drop gives a two-level list a third level, which cannot be combined with merging schemas; drop in one run and merge in a second");
      }
      return projection;
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(file.file().name() + ": " + e.getMessage(), e);
    }
  }

  /** The leaves of an output that get a bloom filter. A list stands for its elements. */
  List<Node> bloomFilterLeaves(Node output) {
    List<Node> leaves = new ArrayList<>();
    for (ColumnName name : bloomFilters) {
      Node node = name.find(output).map(output::find).orElse(null);
      while (node != null && node.kind() == Node.Kind.LIST) {
        node = node.children().get(0);
      }
      if (node == null) {
        continue;
      }
      String obstacle = bloomFilterObstacle(node);
      if (obstacle != null) {
        throw new IllegalArgumentException(
            "cannot add a bloom filter to " + name.text() + ": " + obstacle);
      }
      leaves.add(node);
    }
    return leaves;
  }

  private static @Nullable String bloomFilterObstacle(Node node) {
    if (node.kind() != Node.Kind.LEAF) {
      return "name one of its fields instead";
    }
    if (node.leaf().type() == PhysicalType.BOOLEAN) {
      return "Parquet has none for booleans";
    }
    return node.leaf().logicalType() == LogicalType.Simple.FLOAT16
        ? "DuckDB misses rows when it probes the filter of a FLOAT16 column"
        : null;
  }
}

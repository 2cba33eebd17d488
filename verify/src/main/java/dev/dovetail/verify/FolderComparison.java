package dev.dovetail.verify;

import dev.dovetail.engine.ProgressListener;
import dev.dovetail.engine.folder.FolderListing;
import dev.dovetail.format.io.Location;
import dev.dovetail.format.io.StoreEntry;
import dev.dovetail.verify.internal.DroppedColumns;
import dev.dovetail.verify.internal.FolderPair;
import dev.dovetail.verify.internal.Workers;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Compares the rows under two paths, A and B, folder by folder. Within a folder they may be in any
 * order, and split over files in any way.
 */
public final class FolderComparison {
  private final FolderListing a;
  private final FolderListing b;
  private final List<String> dropColumns;
  private final boolean mergeSchemas;
  private final Workers workers;

  private FolderComparison(Builder options) throws IOException {
    a = FolderListing.ofAnyFolder(List.of(options.a));
    b = FolderListing.ofAnyFolder(List.of(options.b));
    dropColumns = options.dropColumns;
    mergeSchemas = options.mergeSchemas;
    workers = new Workers(options.threads);
    if (a.folders().isEmpty() && b.folders().isEmpty()) {
      throw new IllegalArgumentException(
          "neither " + options.a + " nor " + options.b + " holds a Parquet file");
    }
  }

  public static Builder builder(Path a, Path b) {
    return builder(Location.of(a), Location.of(b));
  }

  public static Builder builder(Location a, Location b) {
    return new Builder(a, b);
  }

  /** Collects the changes from A to B that were asked for. */
  public static final class Builder {
    private final Location a;
    private final Location b;
    private List<String> dropColumns = List.of();
    private boolean mergeSchemas;
    private int threads = Runtime.getRuntime().availableProcessors();

    private Builder(Location a, Location b) {
      this.a = a;
      this.b = b;
    }

    /** Columns of A that B must lack. */
    public Builder dropColumns(List<String> names) {
      dropColumns = List.copyOf(names);
      return this;
    }

    /** Whether B may have wider types, and more columns that are null. */
    public Builder mergeSchemas(boolean allowed) {
      mergeSchemas = allowed;
      return this;
    }

    public Builder threads(int count) {
      threads = count;
      return this;
    }

    /**
     * Lists both sides.
     *
     * @throws IllegalArgumentException if a path is missing, or neither holds a data file
     */
    public FolderComparison plan() throws IOException {
      return new FolderComparison(this);
    }
  }

  /** The size of A, to which progress adds up. */
  public long inputBytes() {
    return a.bytes();
  }

  /**
   * Reads every row.
   *
   * @throws IOException if a file cannot be read, so that nothing is proven
   */
  public Comparison execute(ProgressListener progress) throws IOException {
    Map<String, List<StoreEntry>> before = byFolder(a);
    Map<String, List<StoreEntry>> after = byFolder(b);
    Set<String> relatives = new TreeSet<>(before.keySet());
    relatives.addAll(after.keySet());
    DroppedColumns dropped = new DroppedColumns(dropColumns);
    List<Comparison.Folder> folders = new ArrayList<>();
    for (String relative : relatives) {
      FolderPair pair =
          new FolderPair(
              relative,
              before.getOrDefault(relative, List.of()),
              after.getOrDefault(relative, List.of()));
      folders.add(pair.compare(dropped, mergeSchemas, workers, progress));
    }
    if (!dropped.unmatched().isEmpty()) {
      throw new IllegalArgumentException(
          "no file has the column "
              + String.join(" or ", dropped.unmatched())
              + " that is to be dropped");
    }
    return new Comparison(
        folders, Stream.concat(a.skipped().stream(), b.skipped().stream()).toList());
  }

  private static Map<String, List<StoreEntry>> byFolder(FolderListing listing) {
    return listing.folders().stream()
        .collect(Collectors.toMap(FolderListing.Folder::relative, FolderListing.Folder::files));
  }
}

package dev.dovetail.bench.data;

import dev.dovetail.tpcds.Generation;
import dev.dovetail.tpcds.Layout;
import dev.dovetail.tpcds.StoreSales;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;

/** Generates each data set once. A set appears under its name only when it is complete. */
public final class DataCache {
  public static final Path DEFAULT_FOLDER =
      Path.of(System.getProperty("user.home"), ".cache", "dovetail-bench");

  /** Raise this when a generator changes its rows, so that older copies are not used. */
  private static final String EDITION = "edition-1";

  private final Path root;

  public DataCache(Path folder) {
    root = folder.toAbsolutePath().normalize().resolve(EDITION);
  }

  public static Schema schema(Dataset.Kind kind) {
    return kind == Dataset.Kind.STORE_SALES ? StoreSales.SCHEMA : RowSource.of(kind).schema();
  }

  /** The files of a set that has been generated, in the order of their rows. */
  public List<Path> files(Dataset set) throws IOException {
    List<Path> files = Folders.parquetFiles(root.resolve(set.name()));
    if (files.size() != set.files()) {
      throw new IOException(
          root.resolve(set.name()) + " has been changed; delete it to have it generated again");
    }
    return files;
  }

  /** Generates the sets that are missing, and announces each first. */
  public void fill(Collection<Dataset> sets, Consumer<Dataset> announce) throws IOException {
    Files.createDirectories(root);
    // Generating store_sales costs more than writing it, so its layouts share the rows.
    Map<Long, StoreSales> salesByRows = new HashMap<>();
    for (Dataset set : sets) {
      Path folder = root.resolve(set.name());
      if (Files.isDirectory(folder)) {
        continue;
      }
      announce.accept(set);
      Layout layout =
          Layout.ofFiles(set.files())
              .withCodec("snappy")
              .withWriterVersion(set.writerVersion())
              .withProperty(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, "" + Integer.MAX_VALUE);
      Path partial = Files.createTempDirectory(root, "partial-");
      try {
        if (set.kind() == Dataset.Kind.STORE_SALES) {
          StoreSales sales =
              salesByRows.computeIfAbsent(set.rows(), rows -> StoreSales.of(rows).inMemory());
          new Generation(sales, layout).toFolder(partial);
        } else {
          RowSource.of(set.kind()).write(set, layout.properties(), partial);
        }
        Files.move(partial, folder, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Folders.delete(partial);
      }
    }
  }
}

package dev.dovetail.bench;

import dev.dovetail.bench.peer.DuckDb;
import dev.dovetail.engine.CompactionResult;
import dev.dovetail.iceberg.PathTables;
import dev.dovetail.iceberg.TableCompaction;
import dev.dovetail.tpcds.StoreSales;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;

/** A table of store_sales that is clustered along a curve, and then added to. */
final class SkippingTrial {
  /** A round adds a twentieth of the first rows. */
  private static final int PARTS = 20;

  private final Path folder;
  private final List<Path> inputs;
  private final String order;
  private final DuckDb db;
  private final Table table;

  /**
   * Makes a table of the inputs, which stay as they are.
   *
   * @param folder a new one, for the table
   */
  SkippingTrial(Path folder, List<Path> inputs, String order, long targetFileSize, DuckDb db) {
    this.folder = folder;
    this.inputs = inputs;
    this.order = order;
    this.db = db;
    table =
        PathTables.builder(folder.toString(), StoreSales.SCHEMA)
            .withProperty(TableProperties.PARQUET_COMPRESSION, "zstd")
            .withProperty(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, "" + targetFileSize)
            .create();
    append(inputs);
  }

  private void append(List<Path> files) {
    AppendFiles append = table.newAppend();
    files.forEach(file -> append.appendFile(Scratch.entry(table, file)));
    append.commit();
  }

  /** Appends a random sample of the first rows, which is another in each round. */
  void addRows(int round) throws SQLException {
    Path file = folder.resolve("round-" + round + ".parquet");
    String ids =
        StoreSales.SCHEMA.columns().stream()
            .map(field -> field.name() + ": " + field.fieldId())
            .collect(Collectors.joining(", "));
    db.execute(
        "COPY (FROM %s whole_row WHERE hash(hash(whole_row) + %s::HUGEINT) %% %s = 0) TO %s (COMPRESSION zstd, FIELD_IDS {%s})"
            .formatted(DuckDb.rowsOf(inputs), round, PARTS, DuckDb.literal(file), ids));
    append(List.of(file));
  }

  /** Clusters the table, and sees that a second run would do nothing. */
  CompactionResult cluster() throws IOException {
    TableCompaction compaction = TableCompaction.builder(table).sortOrder(order).build();
    CompactionResult result = compaction.plan().execute();
    if (!compaction.plan().groups().isEmpty()) {
      throw new IOException("a second run of " + order + " would rewrite files again");
    }
    return result;
  }

  Layouts layout() throws IOException {
    return new Layouts(db, Scratch.dataFiles(folder));
  }
}

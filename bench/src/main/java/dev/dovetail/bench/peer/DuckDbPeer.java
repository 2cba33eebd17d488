package dev.dovetail.bench.peer;

import dev.dovetail.bench.data.Folders;
import java.io.IOException;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** DuckDB's {@code COPY} of all rows into one file. */
public final class DuckDbPeer implements Peer {
  public static final String NAME = "duckdb";

  private @Nullable DuckDb database;

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Rewrite prepare(Job job) throws IOException, SQLException {
    if (database == null) {
      database = new DuckDb(job.threads());
    }
    DuckDb opened = database;
    // DuckDB's limit in bytes is on the size in memory, so the stored size is turned into rows.
    long rowGroupRows =
        (long) ((double) job.rows() * job.rowGroupSize() / Folders.bytes(job.inputs()));
    String order = job.options().get(Job.SORT_ORDER);
    String copy =
        "COPY (FROM %s%s) TO %s (FORMAT parquet, COMPRESSION %s, PARQUET_VERSION V%s, ROW_GROUP_SIZE %s)"
            .formatted(
                DuckDb.rowsOf(job.inputs()),
                order == null ? "" : " ORDER BY " + order,
                DuckDb.literal(job.output().resolve("all.parquet")),
                job.codec(),
                job.writerVersion(),
                rowGroupRows);
    Rewrite.Notes notes = Rewrite.Notes.of("DuckDB " + opened.column("SELECT version()").get(0));
    return () -> {
      opened.execute(copy);
      return notes;
    };
  }
}

package dev.dovetail.cli;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.ProgressListener;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.engine.folder.FolderCompaction;
import dev.dovetail.verify.ParquetJavaVerifier;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments of {@code compact} for plain files and folders. */
final class FolderOptions {
  @Parameters(
      paramLabel = "PATH",
      description = "Parquet files, or folders of them. They are never changed.")
  private List<String> inputs = new ArrayList<>();

  @Option(
      names = {"-o", "--output"},
      order = 0,
      paramLabel = "DIR",
      description = "A new or empty folder for the output.")
  private @Nullable Path output;

  @Option(
      names = "--drop-column",
      order = 20,
      paramLabel = "COLUMN",
      description =
          "Leave out a column or a nested field, such as address.zip. Repeat it for more.")
  private List<String> dropColumns = new ArrayList<>();

  @Option(
      names = "--bloom-filter",
      order = 21,
      paramLabel = "COLUMN",
      description = "Write a bloom filter for a column. Repeat it for more.")
  private List<String> bloomFilters = new ArrayList<>();

  @Option(
      names = "--merge-schemas",
      order = 22,
      description =
          "Merge files whose schemas differ: missing columns become null, and types widen.")
  private boolean mergeSchemas;

  boolean isGiven() {
    return !inputs.isEmpty()
        || output != null
        || !dropColumns.isEmpty()
        || !bloomFilters.isEmpty()
        || mergeSchemas;
  }

  Compaction plan(RewriteOptions rewrite, boolean verify) throws IOException {
    if (inputs.isEmpty()) {
      throw new IllegalArgumentException(
          "name the files or folders to compact, as in: dovetail compact PATH -o DIR");
    }
    if (output == null) {
      throw new IllegalArgumentException("add -o DIR, a new or empty folder for the output");
    }
    EngineOptions engine = rewrite.engine();
    FolderCompaction.Builder builder =
        FolderCompaction.builder(LocalPath.parseAll(inputs), output)
            .write(rewrite.applyTo(WriteOptions.builder()).build())
            .engine(engine)
            .dropColumns(dropColumns)
            .bloomFilters(bloomFilters)
            .mergeSchemas(mergeSchemas);
    if (verify) {
      builder.verifier(new ParquetJavaVerifier(engine.threads()));
    }
    return new Planned(builder.build().plan());
  }

  private record Planned(FolderCompaction.Plan plan) implements Compaction {
    @Override
    public long inputBytes() {
      return plan.inputBytes();
    }

    @Override
    public CompactionResult estimate() throws IOException {
      return plan.estimate();
    }

    @Override
    public CompactionResult execute(ProgressListener progress) throws IOException {
      return plan.execute(progress);
    }
  }
}

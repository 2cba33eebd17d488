package dev.dovetail.cli;

import dev.dovetail.engine.Ages;
import dev.dovetail.engine.CompactionPlan;
import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.engine.folder.FolderCompaction;
import dev.dovetail.engine.folder.InPlaceUndo;
import dev.dovetail.format.io.Location;
import dev.dovetail.verify.ParquetJavaVerifier;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments of {@code compact} for plain files and folders. */
final class FolderOptions {
  @Parameters(
      paramLabel = "PATH",
      description =
          "Parquet files, or folders of them: local, hdfs://, s3:// or s3a://. Only --in-place changes them.")
  private List<String> inputs = new ArrayList<>();

  @Option(
      names = {"-o", "--output"},
      order = 0,
      paramLabel = "DIR",
      description = "A new or empty folder for the output.")
  private @Nullable String output;

  @Mixin private final InPlaceArguments inPlace = new InPlaceArguments();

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
        || changesColumns()
        || inPlace.isChosen()
        || inPlace.hasDetails();
  }

  private boolean changesColumns() {
    return !dropColumns.isEmpty() || !bloomFilters.isEmpty() || mergeSchemas;
  }

  boolean isInPlace() {
    return inPlace.isChosen();
  }

  boolean isUndo() {
    return inPlace.isUndo();
  }

  /** What a run in place says of the files that it replaced. */
  Optional<String> originalsNote() {
    return Optional.of(inPlace.options(false).timeKept())
        .filter(time -> isInPlace() && !time.isZero())
        .map(
            time ->
                "The originals stay in hidden folders for "
                    + Ages.format(time)
                    + "; --undo puts them back.");
  }

  InPlaceUndo undo(Places places) throws IOException {
    if (changesColumns() || inPlace.hasDetails()) {
      throw new IllegalArgumentException("--undo compacts nothing; give it only the folder");
    }
    return InPlaceUndo.of(folderInPlace(places));
  }

  private Location folderInPlace(Places places) throws IOException {
    if (inputs.size() != 1 || output != null) {
      throw new IllegalArgumentException(
          "--in-place takes one folder and no -o, as in: dovetail compact DIR --in-place");
    }
    return places.locate(inputs).get(0);
  }

  private FolderCompaction.Builder toOutput(Places places) throws IOException {
    if (inputs.isEmpty()) {
      throw new IllegalArgumentException(
          "name the files or folders to compact, as in: dovetail compact PATH -o DIR, or add --table");
    }
    if (inPlace.hasDetails()) {
      throw new IllegalArgumentException(
          "--min-age, --keep-originals, --bucketed and --not-bucketed are for --in-place");
    }
    if (output == null) {
      throw new IllegalArgumentException(
          "add -o DIR, a new or empty folder for the output, or --in-place");
    }
    List<String> texts = new ArrayList<>(inputs);
    texts.add(output);
    List<Location> all = places.locate(texts);
    return FolderCompaction.builder(all.subList(0, inputs.size()), all.get(inputs.size()));
  }

  CompactionPlan plan(Places places, RewriteOptions rewrite, boolean verify) throws IOException {
    FolderCompaction.Builder start =
        isInPlace()
            ? FolderCompaction.inPlace(folderInPlace(places), inPlace.options(verify))
            : toOutput(places);
    EngineOptions engine = rewrite.engine();
    FolderCompaction.Builder builder =
        start
            .write(rewrite.applyTo(WriteOptions.builder()).build())
            .engine(engine)
            .dropColumns(dropColumns)
            .bloomFilters(bloomFilters)
            .mergeSchemas(mergeSchemas);
    rewrite.sort.applyTo(builder);
    if (verify) {
      builder.verifier(new ParquetJavaVerifier(engine.affordableThreads()));
    }
    return builder.build().plan();
  }
}

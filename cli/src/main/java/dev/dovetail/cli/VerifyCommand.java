package dev.dovetail.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.dovetail.format.io.Location;
import dev.dovetail.verify.Comparison;
import dev.dovetail.verify.Difference;
import dev.dovetail.verify.FolderComparison;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    customSynopsis = {
      "dovetail verify A B [OPTION...]",
      "       dovetail verify --table TABLE [--snapshot ID] [OPTION...]"
    },
    description = {
      "Checks, through parquet-java, that two files or folders hold the same rows. Within each folder the rows may be in another order, or split differently. For a table, compares a snapshot with its parent through Iceberg's reader. Exits with 5 on a difference.",
      ""
    })
final class VerifyCommand extends Subcommand {
  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "A",
      description = "The original file or folder.")
  private @Nullable String a;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "B",
      description = "The one that was made from it.")
  private @Nullable String b;

  @Mixin private CatalogOptions catalog = new CatalogOptions();

  @Option(
      names = "--snapshot",
      order = 4,
      paramLabel = "ID",
      description = "The table's snapshot to check. Default: the branch's newest rewrite.")
  private @Nullable Long snapshot;

  @Option(
      names = "--branch",
      order = 5,
      paramLabel = "NAME",
      description = "Where to look for that rewrite. Default: main.")
  private @Nullable String branch;

  @Option(
      names = "--drop-column",
      order = 6,
      paramLabel = "COLUMN",
      description = "A column of A that B must lack. Repeat it for more.")
  private List<String> dropColumns = new ArrayList<>();

  @Option(
      names = "--merge-schemas",
      order = 7,
      description = "Let B have wider types, and added columns that are null.")
  private boolean mergeSchemas;

  @Option(names = "--threads", order = 8, paramLabel = "N", description = "Default: all cores.")
  private int threads = Runtime.getRuntime().availableProcessors();

  @Override
  int run(Console console) throws IOException {
    if (catalog.hasTable()) {
      if (a != null || !dropColumns.isEmpty() || mergeSchemas) {
        throw new IllegalArgumentException(
            "--table takes no paths, --drop-column or --merge-schemas");
      }
      try (TableAddress address = catalog.address(console)) {
        return new TableVerification(snapshot, branch, threads).run(address, console, json);
      }
    }
    if (snapshot != null || branch != null) {
      throw new IllegalArgumentException("--snapshot and --branch are for tables; add --table");
    }
    if (a == null || b == null) {
      throw new IllegalArgumentException(
          a == null
              ? "name the files or folders 'A' and 'B', or a --table"
              : "the second path, 'B', is missing");
    }
    try (Places places = new Places(catalog, console)) {
      return compare(places.locate(List.of(a, b)), console);
    }
  }

  private int compare(List<Location> sides, Console console) throws IOException {
    FolderComparison plan =
        FolderComparison.builder(sides.get(0), sides.get(1))
            .dropColumns(dropColumns)
            .mergeSchemas(mergeSchemas)
            .threads(threads)
            .plan();
    Comparison comparison;
    try (Progress progress = console.progress("Verifying", plan.inputBytes())) {
      comparison = plan.execute(progress);
    }
    if (json) {
      console.json(fields -> write(comparison, fields));
    } else {
      print(comparison, console);
    }
    return comparison.sameRows() ? ExitStatus.DONE : ExitStatus.DIFFERENT;
  }

  private void print(Comparison comparison, Console console) {
    String folders = Text.count(comparison.folders().size(), "folder");
    if (comparison.sameRows()) {
      long rows = comparison.folders().stream().mapToLong(Comparison.Folder::rowsInA).sum();
      console.line(
          "Same: "
              + Text.count(rows, "row")
              + " in "
              + folders
              + (comparison.sameOrder() ? ", in the same order." : ", in another order."));
    } else {
      List<Comparison.Folder> differing = differing(comparison);
      console.line("Different: " + Text.number(differing.size()) + " of " + folders + ".");
      console.list(
          differing,
          verbose,
          folder -> "folder " + name(folder) + ": " + differenceIn(folder).description());
    }
    List<String> identical = identicalFiles(comparison);
    if (!identical.isEmpty()) {
      console.heading(
          "Unreadable, but byte for byte the same on both sides: "
              + Text.count(identical.size(), "file"));
      console.list(identical, verbose, file -> file);
    }
    SkippedFiles.print(console, "Not compared", comparison.skipped(), verbose);
  }

  private static void write(Comparison comparison, JsonGenerator json) throws IOException {
    json.writeBooleanField("same_rows", comparison.sameRows());
    json.writeBooleanField("same_order", comparison.sameOrder());
    json.writeNumberField("folders", comparison.folders().size());
    json.writeNumberField(
        "rows_a", comparison.folders().stream().mapToLong(Comparison.Folder::rowsInA).sum());
    json.writeNumberField(
        "rows_b", comparison.folders().stream().mapToLong(Comparison.Folder::rowsInB).sum());
    Console.jsonArray(
        json,
        "differences",
        differing(comparison),
        folder ->
            fields -> {
              Difference difference = differenceIn(folder);
              fields.writeStringField("folder", name(folder));
              fields.writeStringField("file", difference.file());
              fields.writeStringField("column", difference.column());
              fields.writePOJOField("row", difference.row());
              fields.writeStringField("description", difference.description());
            });
    Console.jsonStrings(json, "identical_unreadable_files", identicalFiles(comparison));
    SkippedFiles.write(json, comparison.skipped());
  }

  private static List<Comparison.Folder> differing(Comparison comparison) {
    return comparison.folders().stream().filter(folder -> folder.difference() != null).toList();
  }

  private static Difference differenceIn(Comparison.Folder folder) {
    return Objects.requireNonNull(folder.difference());
  }

  private static List<String> identicalFiles(Comparison comparison) {
    return comparison.folders().stream()
        .flatMap(folder -> folder.identicalFiles().stream())
        .toList();
  }

  private static String name(Comparison.Folder folder) {
    return folder.relative().isEmpty() ? "." : folder.relative();
  }
}

package dev.dovetail.cli;

import dev.dovetail.engine.inspect.Finding;
import dev.dovetail.engine.inspect.Inspection;
import dev.dovetail.engine.inspect.Probe;
import dev.dovetail.engine.inspect.Remedy;
import dev.dovetail.format.io.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    customSynopsis = {
      "dovetail inspect PATH... [OPTION...]",
      "       dovetail inspect --table TABLE [OPTION...]"
    },
    description = {
      "Shows where the bytes are, by file, row group and column; how well each column is clustered; what is wrong with the layout; and the command that would fix it. For a table, also its partitions and deletes. Reads footers and manifests only.",
      ""
    })
final class InspectCommand extends Subcommand {
  @Parameters(
      paramLabel = "PATH",
      description = "Parquet files, or folders of them: local, on HDFS or on S3.")
  private List<String> arguments = new ArrayList<>();

  @Mixin private final CatalogOptions catalog = new CatalogOptions();

  @Option(
      names = "--branch",
      order = 4,
      paramLabel = "NAME",
      description = "For a table, the branch or tag to inspect. Default: main.")
  private @Nullable String branch;

  @Option(
      names = "--probe",
      order = 5,
      paramLabel = "PREDICATE",
      description =
          "Count the files, row groups, pages and bytes that a reader must touch for a SQL filter, such as \"ss_item_sk = 4711\". It also reads indexes and dictionaries.")
  private @Nullable String filter;

  @Override
  int run(Console console) throws IOException {
    if (catalog.hasTable() != arguments.isEmpty()) {
      throw new IllegalArgumentException("give either PATH, for plain files, or --table TABLE");
    }
    if (catalog.hasTable()) {
      try (TableAddress table = catalog.address(console)) {
        TableInspectionReport.of(table, catalog.words(), branch, filter)
            .show(console, json, verbose);
      }
      return ExitStatus.DONE;
    }
    if (branch != null) {
      throw new IllegalArgumentException("--branch is for tables; add --table, or leave it out");
    }
    try (Places places = new Places(catalog, console)) {
      return inspect(places.locate(arguments), console);
    }
  }

  private int inspect(List<Location> paths, Console console) throws IOException {
    ProbeReport probe = filter == null ? null : new ProbeReport(filter, Probe.at(paths, filter));
    Inspection inspection = Inspection.at(paths);
    Optional<Remedy> remedy = inspection.remedy();
    String fix = remedy.isPresent() ? command(paths, remedy.get()) : null;
    if (json) {
      console.json(new InspectionJson(inspection, fix, probe));
    } else {
      new InspectionText(inspection, console, verbose).print(fix);
      if (probe != null) {
        probe.print(console);
      }
    }
    boolean damaged =
        inspection.findings().stream()
            .anyMatch(finding -> finding.kind() == Finding.Kind.UNREADABLE_FILE);
    if (damaged && inspection.files().isEmpty()) {
      throw new IOException(
          "no file in "
              + paths.get(0)
              + (paths.size() > 1 ? " or the other paths" : "")
              + " could be read");
    }
    return ExitStatus.DONE;
  }

  private String command(List<Location> paths, Remedy remedy) throws IOException {
    List<String> words = new ArrayList<>(List.of("dovetail", "compact"));
    paths.forEach(path -> words.add(argument(path)));
    words.addAll(List.of("-o", argument(unusedSibling(paths.get(0)))));
    words.addAll(catalog.words());
    words.addAll(options(remedy));
    return Text.shellCommand(words);
  }

  static List<String> options(Remedy remedy) {
    List<String> words = new ArrayList<>();
    if (remedy.codec() != null) {
      words.addAll(List.of("--codec", remedy.codec().label()));
    }
    if (remedy.mergeSchemas()) {
      words.add("--merge-schemas");
    }
    if (remedy.decodeAll()) {
      words.addAll(List.of("--tiers", "row"));
    }
    remedy
        .tableOptions()
        .forEach((key, value) -> words.addAll(List.of("--option", key + "=" + value)));
    return words;
  }

  private static String argument(Location path) {
    return path.toString().startsWith("-") ? "./" + path : path.toString();
  }

  /** Beside the folder, since output inside it would double its rows for whoever reads it. */
  private static Location unusedSibling(Location input) throws IOException {
    Location folder = input.isFolder() ? input : Objects.requireNonNull(input.absolute().parent());
    Location named = folder.fileName().matches("\\.{0,2}") ? folder.absolute() : folder;
    String name = (named.path().isEmpty() ? "root" : named.fileName()) + "-compacted";
    Location output = named.resolveSibling(name);
    for (int n = 2; output.exists(); n++) {
      output = named.resolveSibling(name + "-" + n);
    }
    return output;
  }
}

package dev.dovetail.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.dovetail.iceberg.maintenance.Maintenance;
import dev.dovetail.iceberg.maintenance.Step;
import dev.dovetail.iceberg.maintenance.TableReport;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    customSynopsis = {
      "dovetail maintain --table TABLE [OPTION...]",
      "       dovetail maintain --namespace NAMESPACE [OPTION...]"
    },
    description = {
      "Compacts tables, the neediest first, and applies their policies. Nothing that destroys data runs without a policy. A table that fails does not stop the others.",
      ""
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  dovetail maintain --namespace db --dry-run",
      "  dovetail maintain --namespace db --exclude 'tmp_*' --max-time 50m --max-bytes 500GB"
    })
final class MaintainCommand extends Subcommand {
  @Mixin private final CatalogOptions catalog = new CatalogOptions();
  @Mixin private final EngineArguments resources = new EngineArguments();

  @Option(
      names = "--namespace",
      order = 10,
      paramLabel = "NAMESPACE",
      description = "All tables of this namespace. Repeat it for more.")
  private List<String> namespaces = new ArrayList<>();

  @Option(
      names = "--exclude",
      order = 11,
      paramLabel = "TABLE",
      split = ",",
      description = "A table to leave alone; * matches any text. Repeat it for more.")
  private List<String> exclusions = new ArrayList<>();

  @Option(
      names = "--max-bytes",
      order = 12,
      paramLabel = "SIZE",
      converter = ByteSize.class,
      description = "The most bytes of data files to rewrite, over all tables.")
  private long maxBytes = Long.MAX_VALUE;

  @Option(
      names = "--max-time",
      order = 13,
      paramLabel = "AGE",
      converter = Age.class,
      description = "Start nothing new after this long, such as 50m.")
  private @Nullable Duration maxTime;

  @Option(
      names = "--option",
      order = 14,
      paramLabel = "KEY=VALUE",
      description =
          "An option of rewrite_data_files. Defaults: delete-file-threshold=5, remove-dangling-deletes=true, partial-progress.enabled=true.")
  private Map<String, String> options = new LinkedHashMap<>();

  @Option(names = "--dry-run", order = 41, description = "Print what is due, and change nothing.")
  private boolean dryRun;

  @Override
  int run(Console console) throws IOException {
    if (catalog.hasTable() != namespaces.isEmpty()) {
      throw new IllegalArgumentException("give either --table or --namespace");
    }
    Maintenance.Builder builder =
        Maintenance.builder().maxBytes(maxBytes).options(options).engine(resources.engine());
    exclusions.forEach(builder::exclude);
    Optional.ofNullable(maxTime).ifPresent(builder::maxTime);
    if (catalog.hasTable()) {
      try (TableAddress table = catalog.address(console)) {
        return maintain(
            console, table.catalog(), builder.table(table.table(), table::load).build());
      }
    }
    try (CatalogConnection connection = catalog.connect(console)) {
      for (String namespace : namespaces) {
        list(connection, namespace)
            .forEach(name -> builder.table(name.toString(), connection.table(name)::load));
      }
      return maintain(console, connection.toString(), builder.build());
    }
  }

  private static List<TableIdentifier> list(CatalogConnection connection, String namespace)
      throws IOException {
    try {
      return connection.catalog().listTables(Namespace.of(namespace.split("\\.", -1)));
    } catch (NoSuchNamespaceException e) {
      throw new IOException(
          "there is no namespace " + namespace + " in the catalog " + connection, e);
    }
  }

  private int maintain(Console console, String catalogName, Maintenance maintenance)
      throws IOException {
    if (!json) {
      console.line("Catalog: " + catalogName);
      maintenance
          .idleExclusions()
          .forEach(name -> console.line("--exclude " + name + " matches no table."));
    }
    Consumer<TableReport> listener = json ? report -> {} : report -> print(console, report);
    List<TableReport> reports = dryRun ? maintenance.preview(listener) : maintenance.run(listener);
    if (json) {
      console.json(
          fields -> {
            fields.writeStringField("catalog", catalogName);
            fields.writeBooleanField("dry_run", dryRun);
            Console.jsonStrings(fields, "unmatched_exclusions", maintenance.idleExclusions());
            Console.jsonArray(
                fields, "tables", reports, report -> table -> write(table, console, report));
          });
    } else {
      console.heading(
          Text.count(reports.size(), "table") + (dryRun ? ". Nothing was changed." : "."));
    }
    return status(console, reports);
  }

  private void print(Console console, TableReport report) {
    console.heading(report.table());
    for (Step step : report.steps()) {
      boolean idle = step.files() == 0 && !step.changedTable();
      String work = Text.count(step.files(), "file") + ", " + ByteSize.format(step.bytes());
      String outcome =
          step.status() == Step.Status.DONE
              ? (idle ? "nothing to do" : work)
              : words(step.status()).toUpperCase(Locale.ROOT) + (idle ? "" : " after " + work);
      console.line(String.format(Locale.ROOT, "  %-20s %s", words(step.kind()), outcome));
      console.list(step.notes(), verbose, note -> "  " + console.withoutSecrets(note));
    }
    console.flush();
  }

  private static String words(Enum<?> constant) {
    return Text.label(constant).replace('_', '-');
  }

  private static void write(JsonGenerator json, Console console, TableReport report)
      throws IOException {
    json.writeStringField("table", report.table());
    json.writeStringField("status", Text.label(report.status()));
    Console.jsonArray(
        json,
        "steps",
        report.steps(),
        step ->
            fields -> {
              fields.writeStringField("step", Text.label(step.kind()));
              fields.writeStringField("status", Text.label(step.status()));
              fields.writeNumberField("files", step.files());
              fields.writeNumberField("bytes", step.bytes());
              Console.jsonNumbers(fields, "snapshot_ids", step.snapshotIds());
              Console.jsonStrings(
                  fields, "notes", step.notes().stream().map(console::withoutSecrets).toList());
            });
  }

  private static int status(Console console, List<TableReport> reports) {
    int status = ExitStatus.DONE;
    boolean changed = reports.stream().anyMatch(TableReport::changedTable);
    for (TableReport report : reports) {
      for (Step step : report.steps()) {
        if (step.status() == Step.Status.FAILED || step.status() == Step.Status.COMMIT_UNKNOWN) {
          console.error(report.table() + ": " + words(step.kind()) + ": " + step.notes().get(0));
          int failed = changed ? ExitStatus.PARTIAL : ExitStatus.FAILED;
          status =
              Math.max(
                  status, step.status() == Step.Status.FAILED ? failed : ExitStatus.COMMIT_UNKNOWN);
        }
      }
    }
    return status;
  }
}

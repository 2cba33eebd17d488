package dev.dovetail.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.dovetail.iceberg.policy.Policies;
import dev.dovetail.iceberg.policy.PolicyChange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    customSynopsis = {
      "dovetail policy show --table TABLE",
      "       dovetail policy set --table TABLE KEY=VALUE...",
      "       dovetail policy unset --table TABLE KEY..."
    },
    description = {
      "Stores what dovetail maintain does to a table, in its properties. A key may leave out 'dovetail.', and columns may be given by name.",
      ""
    },
    footerHeading = "%nPolicies:%n",
    footer = {
      "  sort-order=hilbert(a,b)         keep the files in this order",
      "  age-column=day                  the date or timestamp by which rows are old",
      "  column-ttl.payload=90d          set this column to null in older rows",
      "  cold.after=30d                  recompress files whose rows are all older",
      "  cold.codec=zstd:9               with this codec",
      "  expire-snapshots=true           by the table's history.expire.* properties",
      "  remove-orphan-files.after=7d    delete older files that nothing refers to",
      "  scan-log.path=s3://logs/scans   keep the scan log there"
    })
final class PolicyCommand extends TableCommand {
  private enum Action {
    SHOW,
    SET,
    UNSET
  }

  @Parameters(index = "0", arity = "0..1", hidden = true, paramLabel = "show|set|unset")
  private Action action = Action.SHOW;

  @Parameters(index = "1..*", hidden = true, paramLabel = "KEY[=VALUE]")
  private List<String> settings = new ArrayList<>();

  @Option(names = "--dry-run", order = 41, description = "Check the change, but do not store it.")
  private boolean dryRun;

  @Override
  int run(Console console, TableAddress table) throws IOException {
    if (settings.isEmpty() != (action == Action.SHOW)) {
      throw new IllegalArgumentException(
          "write policy show, policy set KEY=VALUE... or policy unset KEY...; --help lists the keys");
    }
    if (action == Action.SHOW) {
      Policies policies = Policies.of(table.read());
      report(console, table, () -> print(console, policies), json -> write(json, policies));
      return ExitStatus.DONE;
    }
    PolicyChange change =
        action == Action.SET
            ? PolicyChange.set(table.load(), assignments())
            : PolicyChange.unset(table.load(), settings);
    if (!dryRun) {
      change.commit();
    }
    report(
        console,
        table,
        () -> print(console, change),
        json -> {
          json.writeBooleanField("dry_run", dryRun);
          Console.jsonStrings(json, "changed", List.copyOf(change.changedKeys()));
          write(json, change.result());
        });
    return ExitStatus.DONE;
  }

  private Map<String, String> assignments() {
    Map<String, String> values = new LinkedHashMap<>();
    for (String setting : settings) {
      String[] parts = setting.split("=", 2);
      if (parts.length < 2) {
        throw new IllegalArgumentException("'" + setting + "' needs a value, as in KEY=VALUE");
      }
      values.put(parts[0], parts[1]);
    }
    return values;
  }

  private void print(Console console, PolicyChange change) {
    if (change.changedKeys().isEmpty()) {
      console.line("Nothing to change.");
    }
    for (String key : change.changedKeys()) {
      console.line(
          (dryRun ? "Would change " : "Changed ")
              + key
              + ", which was "
              + change.previousValue(key).orElse("unset")
              + ".");
    }
    console.line("");
    print(console, change.result());
  }

  private void print(Console console, Policies policies) {
    List<Policies.Entry> entries = policies.entries();
    if (entries.isEmpty()) {
      console.line("No policies: dovetail maintain only compacts this table.");
      return;
    }
    console.line("Policies, which dovetail maintain applies");
    TextTable table = new TextTable("lll");
    entries.forEach(
        entry ->
            table.row(
                entry.key(),
                entry.value(),
                (entry.valid() ? "" : "NOT IN FORCE: ") + entry.meaning()));
    table.print(console);
  }

  private static void write(JsonGenerator json, Policies policies) throws IOException {
    Console.jsonArray(
        json,
        "policies",
        policies.entries(),
        entry ->
            fields -> {
              fields.writeStringField("key", entry.key());
              fields.writeStringField("value", entry.value());
              fields.writeBooleanField("valid", entry.valid());
              fields.writeStringField("meaning", entry.meaning());
            });
  }
}

package dev.dovetail.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.dovetail.engine.inspect.Remedy;
import dev.dovetail.iceberg.SortPolicy;
import dev.dovetail.iceberg.inspect.DeleteSummary;
import dev.dovetail.iceberg.inspect.PartitionSummary;
import dev.dovetail.iceberg.inspect.TableInspection;
import dev.dovetail.iceberg.inspect.TableProbe;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.jspecify.annotations.Nullable;

/** A table's inspection, for people or for programs. */
record TableInspectionReport(
    TableAddress address,
    TableInspection inspection,
    @Nullable String fix,
    @Nullable ProbeReport probe) {
  /**
   * @param words the arguments that name the table
   */
  static TableInspectionReport of(
      TableAddress address, List<String> words, @Nullable String branch, @Nullable String filter)
      throws IOException {
    Table table = address.read();
    TableScan scan = table.newScan();
    List<String> command = new ArrayList<>(List.of("dovetail", "compact"));
    command.addAll(words);
    boolean takesCommits = true;
    if (branch != null && !branch.equals(SnapshotRef.MAIN_BRANCH)) {
      SnapshotRef ref = table.refs().get(branch);
      if (ref == null) {
        throw new IllegalArgumentException(
            "the table has no branch or tag " + branch + ", only " + table.refs().keySet());
      }
      scan = scan.useRef(branch);
      command.addAll(List.of("--branch", branch));
      takesCommits = ref.isBranch();
    }
    ProbeReport probe =
        filter == null ? null : new ProbeReport(filter, TableProbe.of(scan, filter));
    TableInspection inspection = TableInspection.of(scan);
    Optional<Remedy> remedy = inspection.layout().remedy();
    if (table.properties().containsKey(SortPolicy.KEY)) {
      // Bin-packing would undo the clustering that the table asks for.
      command.addAll(List.of("--strategy", "sort"));
    }
    remedy.ifPresent(found -> command.addAll(InspectCommand.options(found)));
    return new TableInspectionReport(
        address,
        inspection,
        takesCommits && remedy.isPresent() ? Text.shellCommand(command) : null,
        probe);
  }

  void show(Console console, boolean json, boolean all) throws IOException {
    if (json) {
      console.json(this::write);
      return;
    }
    address.announce(console, false);
    if (inspection.snapshotId() == null) {
      console.line("Format version " + inspection.formatVersion() + ". The table is empty.");
      return;
    }
    console.line(
        "Format version " + inspection.formatVersion() + ", snapshot " + inspection.snapshotId());
    console.line("");
    InspectionText text = new InspectionText(inspection.layout(), console, all);
    text.printLayout();
    printPartitions(console, all);
    printDeletes(console);
    SkippedFiles.print(console, "Not looked into", inspection.layout().skipped(), all);
    text.printFindings(fix);
    if (probe != null) {
      probe.print(console);
    }
  }

  private void printPartitions(Console console, boolean all) {
    if (inspection.partitions().stream().allMatch(each -> each.partition().isEmpty())) {
      return;
    }
    console.heading(Text.count(inspection.partitions().size(), "partition") + ", most files first");
    new TextTable("rrrrrrl")
        .row("size", "files", "small", "with deletes", "rows", "spec", "partition")
        .print(
            console,
            inspection.partitions().stream()
                .sorted(Comparator.comparingLong(PartitionSummary::files).reversed())
                .toList(),
            all,
            each ->
                new String[] {
                  ByteSize.format(each.bytes()),
                  Text.number(each.files()),
                  Text.number(each.smallFiles()),
                  Text.number(each.filesWithDeletes()),
                  Text.number(each.rows()),
                  Text.number(each.specId()),
                  each.partition()
                });
  }

  private void printDeletes(Console console) {
    if (inspection.deletes().isEmpty()) {
      return;
    }
    console.heading(
        "Deletes, which apply to "
            + Text.count(inspection.sum(PartitionSummary::filesWithDeletes), "data file"));
    TextTable table = new TextTable("lrrr").row("kind", "files", "records", "size");
    for (DeleteSummary kind : inspection.deletes()) {
      table.row(
          Text.label(kind.kind()),
          Text.number(kind.files()),
          Text.number(kind.records()),
          ByteSize.format(kind.bytes()));
    }
    table.print(console);
  }

  private void write(JsonGenerator json) throws IOException {
    address.write(json);
    json.writeNumberField("format_version", inspection.formatVersion());
    json.writeObjectField("snapshot_id", inspection.snapshotId());
    json.writeNumberField("data_file_count", inspection.sum(PartitionSummary::files));
    json.writeNumberField("data_file_rows", inspection.sum(PartitionSummary::rows));
    json.writeNumberField("data_file_bytes", inspection.sum(PartitionSummary::bytes));
    json.writeNumberField(
        "delete_file_count", inspection.deletes().stream().mapToLong(DeleteSummary::files).sum());
    Console.jsonArray(json, "deletes", inspection.deletes(), TableInspectionReport::deletes);
    Console.jsonArray(
        json, "partitions", inspection.partitions(), TableInspectionReport::partition);
    new InspectionJson(inspection.layout(), fix, probe).write(json);
  }

  private static Console.JsonFields deletes(DeleteSummary kind) {
    return json -> {
      json.writeStringField("kind", Text.label(kind.kind()));
      json.writeNumberField("files", kind.files());
      json.writeNumberField("records", kind.records());
      json.writeNumberField("bytes", kind.bytes());
    };
  }

  private static Console.JsonFields partition(PartitionSummary partition) {
    return json -> {
      json.writeNumberField("spec_id", partition.specId());
      json.writeStringField("partition", partition.partition());
      json.writeNumberField("files", partition.files());
      json.writeNumberField("small_files", partition.smallFiles());
      json.writeNumberField("files_with_deletes", partition.filesWithDeletes());
      json.writeNumberField("rows", partition.rows());
      json.writeNumberField("bytes", partition.bytes());
    };
  }
}

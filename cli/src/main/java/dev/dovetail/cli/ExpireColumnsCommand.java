package dev.dovetail.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.dovetail.engine.CompactionResult;
import dev.dovetail.iceberg.CommitUnknownException;
import dev.dovetail.iceberg.PartialCommitException;
import dev.dovetail.iceberg.lifecycle.ColumnExpiry;
import dev.dovetail.iceberg.lifecycle.DroppedColumnPurge;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description = {
      "Sets columns to null in exactly the rows that match --where, and copies the other columns. Older snapshots keep the values until they expire.",
      ""
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  dovetail expire-columns --table db.events --column payload --where \"day < '2024-03-01'\"",
      "  dovetail expire-columns --table db.events --column user.email --older-than 90d --dry-run",
      "  dovetail expire-columns --table db.events --purge-dropped"
    })
final class ExpireColumnsCommand extends EditCommand {
  @Option(
      names = "--column",
      order = 10,
      paramLabel = "COLUMN",
      description =
          "A column or nested field: payload, address.zip, items.element.price. Repeat it for more.")
  private List<String> columns = new ArrayList<>();

  @Option(
      names = "--where",
      order = 11,
      paramLabel = "EXPR",
      description =
          "The rows, as a SQL predicate; true for all. For --purge-dropped it picks files.")
  private List<String> predicates = new ArrayList<>();

  @Option(
      names = "--older-than",
      order = 12,
      paramLabel = "AGE|TIME",
      converter = Moment.OfExpiry.class,
      description = "The rows from before this, by the table's policy age-column.")
  private @Nullable Instant olderThan;

  @Option(
      names = "--purge-dropped",
      order = 13,
      description = "Remove the bytes of columns that have been dropped from the schema.")
  private boolean purgeDropped;

  @Override
  int run(Console console, TableAddress address) throws IOException {
    requireSubject();
    Table table = address.load();
    ColumnExpiry expiry = columns.isEmpty() ? null : plan(table);
    CompactionResult expired = expiry == null ? CompactionResult.NOTHING : perform(console, expiry);
    CompactionResult result =
        CompactionResult.sum(List.of(expired, purge(console, table, expired)));
    Optional<Long> undo =
        result.snapshotIds().stream().findFirst().map(table::snapshot).map(Snapshot::parentId);
    List<ColumnExpiry.Holder> holders = expiry == null ? List.of() : holders(expiry, result);
    report(
        console,
        address,
        () -> {
          printWork(console, expiry, result);
          if (expiry == null && undo.isPresent()) {
            console.line("Their bytes stay on disk until the earlier snapshots expire.");
          }
          printAftermath(console, holders, undo);
        },
        json -> {
          Console.jsonStrings(json, "columns", expiry == null ? List.of() : expiry.columns());
          json.writeNumberField("matching_rows", expiry == null ? 0 : expiry.matchingRows());
          summary(result).write(json, console);
          writeAftermath(json, holders, undo);
        });
    return status(console, result);
  }

  private void requireSubject() {
    if (columns.isEmpty() && (!purgeDropped || olderThan != null)) {
      throw new IllegalArgumentException(
          purgeDropped
              ? "--older-than needs --column"
              : "add --column and --where, or --purge-dropped");
    }
    if (!columns.isEmpty() && predicates.isEmpty() && olderThan == null) {
      throw new IllegalArgumentException(
          "add --where, to say in which rows; --where true means all");
    }
  }

  private ColumnExpiry plan(Table table) throws IOException {
    ColumnExpiry.Builder builder = configure(ColumnExpiry.builder(table), predicates);
    columns.forEach(builder::column);
    Optional.ofNullable(olderThan).ifPresent(builder::olderThan);
    return builder.plan();
  }

  private CompactionResult purge(Console console, Table table, CompactionResult soFar)
      throws IOException {
    try {
      return purgeDropped
          ? perform(console, configure(DroppedColumnPurge.builder(table), predicates).plan())
          : CompactionResult.NOTHING;
    } catch (IOException e) {
      throw after(soFar, "the dropped ones were not purged", e);
    }
  }

  private static List<ColumnExpiry.Holder> holders(ColumnExpiry expiry, CompactionResult soFar)
      throws IOException {
    try {
      return expiry.holders();
    } catch (IOException e) {
      throw after(soFar, "the snapshots that hold their values are unknown", e);
    }
  }

  /** Once there is a commit, a failure no longer means that nothing has changed. */
  private static IOException after(CompactionResult soFar, String what, IOException failure) {
    return soFar.snapshotIds().isEmpty() || failure instanceof CommitUnknownException
        ? failure
        : new PartialCommitException(
            "the columns were expired, but " + what + ": " + failure.getMessage(), soFar, failure);
  }

  private void printWork(Console console, @Nullable ColumnExpiry expiry, CompactionResult result) {
    if (result.before().files() == 0) {
      console.line(
          result.skipped().isEmpty() && result.failures().isEmpty()
              ? "Nothing to expire."
              : "Nothing was expired.");
    } else {
      if (expiry != null && expiry.matchingRows() > 0) {
        console.line(
            (dryRun ? "Would set " : "Set ")
                + String.join(", ", expiry.columns())
                + " to null; "
                + Text.count(expiry.matchingRows(), "row")
                + " matched.");
      }
      console.line(sizes(result));
    }
    summary(result).printRest(console, "Not rewritten, so the values may remain", verbose);
  }

  private void printAftermath(
      Console console, List<ColumnExpiry.Holder> holders, Optional<Long> undo) {
    if (!holders.isEmpty()) {
      console.heading(
          "The values stay on disk until these snapshots expire (dovetail expire-snapshots)");
      // A tag keeps its snapshot for ever, so none may be lost in a shortened list.
      console.list(
          holders.stream().sorted(Comparator.comparing(holder -> holder.refs().isEmpty())).toList(),
          verbose,
          holder ->
              holder.snapshotId()
                  + "  "
                  + Moment.format(holder.time())
                  + "  "
                  + String.join(", ", holder.refs()));
    }
    undo.ifPresent(
        id ->
            console.heading(
                "To undo this, and whatever follows it, roll back to snapshot "
                    + id
                    + " before it expires, as with Spark's rollback_to_snapshot."));
  }

  private static void writeAftermath(
      JsonGenerator json, List<ColumnExpiry.Holder> holders, Optional<Long> undo)
      throws IOException {
    Console.jsonArray(
        json,
        "held_by",
        holders,
        holder ->
            fields -> {
              fields.writeNumberField("snapshot_id", holder.snapshotId());
              Moment.write(fields, "time", holder.time());
              Console.jsonStrings(fields, "refs", holder.refs());
            });
    json.writeObjectField("undo_snapshot_id", undo.orElse(null));
  }
}

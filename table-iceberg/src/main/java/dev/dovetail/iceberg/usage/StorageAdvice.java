package dev.dovetail.iceberg.usage;

import dev.dovetail.engine.inspect.FileSummary;
import dev.dovetail.engine.inspect.Inspection;
import dev.dovetail.format.meta.Codec;
import dev.dovetail.format.meta.Compression;
import dev.dovetail.iceberg.internal.table.ProtectedColumns;
import dev.dovetail.iceberg.internal.table.TableState;
import dev.dovetail.iceberg.policy.AgeColumn;
import dev.dovetail.iceberg.policy.Policies;
import java.io.IOException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types;

/** Advice that makes a table smaller. None of it is ever applied without a person's command. */
final class StorageAdvice {
  private static final double LEAST_SHARE = 0.01;
  private static final double LEAST_SAVING = 0.05;
  private static final Compression COLD = Compression.parse("zstd:9");

  private final TableState state;
  private final Schema schema;
  private final ColumnUsage usage;
  private final Policies policies;
  private final Map<Integer, ColumnUsage.Column> columns = new HashMap<>();
  private final Optional<ColumnUsage.Column> ageColumn;

  StorageAdvice(TableState state, ColumnUsage usage) {
    this.state = state;
    this.schema = state.metadata().schema();
    this.usage = usage;
    this.policies = Policies.of(state);
    usage.columns().forEach(column -> columns.put(column.fieldId(), column));
    ageColumn =
        policies.ageColumn().map(age -> columns.get(age.fieldId())).or(this::likelyAgeColumn);
  }

  private Optional<ColumnUsage.Column> likelyAgeColumn() {
    PartitionSpec spec = state.metadata().spec();
    return usage.columns().stream()
        .filter(column -> !column.dropped() && AgeColumn.fits(schema, column.fieldId()))
        .max(
            Comparator.comparing(
                    (ColumnUsage.Column column) ->
                        !spec.getFieldsBySourceId(column.fieldId()).isEmpty())
                .thenComparingLong(ColumnUsage.Column::rangeFilters));
  }

  /** Without a log nothing is known to be unread. */
  List<Advice> unreadColumns() throws IOException {
    List<Types.NestedField> unread = new ArrayList<>();
    if (usage.log().scans() > 0) {
      findUnread(
          schema.columns(), new ProtectedColumns(state), policies.columnTtls().keySet(), unread);
    }
    return unread.stream()
        .filter(field -> usage.share(bytes(field)) >= LEAST_SHARE)
        .sorted(Comparator.comparingLong(this::bytes).reversed())
        .map(this::expire)
        .toList();
  }

  private void findUnread(
      List<Types.NestedField> fields,
      ProtectedColumns kept,
      Set<Integer> haveTtl,
      List<Types.NestedField> unread) {
    for (Types.NestedField field : fields) {
      if (haveTtl.contains(field.fieldId())) {
        continue;
      }
      boolean isUnread =
          leaves(field).allMatch(leaf -> leaf.reads() == 0 && !ageColumn.equals(Optional.of(leaf)));
      if (isUnread && kept.reason(field.fieldId()).isEmpty()) {
        unread.add(field);
      } else if (field.type().isNestedType()) {
        findUnread(field.type().asNestedType().fields(), kept, haveTtl, unread);
      }
    }
  }

  private Stream<ColumnUsage.Column> leaves(Types.NestedField field) {
    return ColumnUsage.leavesOf(field).stream()
        .map(leaf -> Objects.requireNonNull(columns.get(leaf.fieldId())));
  }

  private long bytes(Types.NestedField field) {
    return leaves(field).mapToLong(ColumnUsage.Column::bytes).sum();
  }

  private Advice expire(Types.NestedField field) {
    String name = schema.findColumnName(field.fieldId());
    ColumnUsage.Coverage log = usage.log();
    String evidence =
        String.format(
            Locale.ROOT,
            "It holds %s of the bytes, and no scan among the %d logged from %s to %s read it. Readers without the reporter are not in the log.",
            percent(usage.share(bytes(field))),
            log.scans(),
            Objects.requireNonNull(log.first()).truncatedTo(ChronoUnit.SECONDS),
            Objects.requireNonNull(log.last()).truncatedTo(ChronoUnit.SECONDS));
    String reference = name.matches("[^=`]*[^=`\\d][^=`]*") ? name : "#" + field.fieldId();
    List<String> command =
        ageColumn.isPresent()
            ? setPolicies("column-ttl." + reference + "=90d")
            : List.of("expire-columns", "--column=" + reference, "--where", "true", "--dry-run");
    return new Advice(
        Advice.Kind.EXPIRE_COLUMN,
        List.of(name),
        "Expire "
            + name
            + (ageColumn.isPresent()
                ? " in old rows"
                : "; narrow --where to the rows that are old"),
        evidence,
        command);
  }

  private List<String> setPolicies(String... settings) {
    List<String> words = new ArrayList<>(List.of("policy", "set"));
    if (policies.ageColumn().isEmpty()) {
      words.add("age-column=" + ageColumn.orElseThrow().name());
    }
    words.addAll(List.of(settings));
    return words;
  }

  Optional<Advice> droppedColumns() {
    List<ColumnUsage.Column> dropped =
        usage.columns().stream().filter(ColumnUsage.Column::dropped).toList();
    long bytes = dropped.stream().mapToLong(ColumnUsage.Column::bytes).sum();
    return dropped.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Advice(
                Advice.Kind.PURGE_DROPPED,
                dropped.stream().map(ColumnUsage.Column::name).toList(),
                "Remove the bytes of dropped columns",
                "They hold " + percent(usage.share(bytes)) + " of the bytes.",
                List.of("expire-columns", "--purge-dropped")));
  }

  Optional<Advice> codec(Inspection layout, FileSample sample) throws IOException {
    long total = layout.files().stream().mapToLong(FileSummary::bytes).sum();
    long weak =
        layout.files().stream()
            .filter(file -> Collections.disjoint(file.codecs(), Set.of(Codec.ZSTD, Codec.BROTLI)))
            .mapToLong(FileSummary::bytes)
            .sum();
    if (policies.coldAfter().isPresent()) {
      return Optional.empty();
    }
    if (2 * weak > total) {
      return codec(
          Compression.of(Codec.ZSTD),
          sample,
          "Compress with zstd, and set "
              + TableProperties.PARQUET_COMPRESSION
              + " so that it stays",
          List.of("compact", "--codec", "zstd", "--option", "rewrite-all=true"));
    }
    return ageColumn.isEmpty()
        ? Optional.empty()
        : codec(
            COLD,
            sample,
            "Recompress old data with " + COLD,
            setPolicies("cold.after=30d", "cold.codec=" + COLD));
  }

  private static Optional<Advice> codec(
      Compression better, FileSample sample, String summary, List<String> command)
      throws IOException {
    double saving = sample.saving(better);
    String evidence = "Sampled pages became " + percent(saving) + " smaller with " + better + ".";
    return saving < LEAST_SAVING
        ? Optional.empty()
        : Optional.of(new Advice(Advice.Kind.CODEC, List.of(), summary, evidence, command));
  }

  private static String percent(double share) {
    return String.format(Locale.ROOT, "%.1f%%", 100 * share);
  }
}

package dev.dovetail.engine.inspect;

import dev.dovetail.format.meta.ChunkMetadata;
import dev.dovetail.format.meta.Codec;
import dev.dovetail.format.meta.Footer;
import dev.dovetail.format.meta.RowGroup;
import dev.dovetail.format.read.ParquetFile;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.Schema;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Adds up footers by file and by column, and notes the faults that one file shows on its own. */
public final class LayoutTally {
  /**
   * What the chunks of many files are added up under.
   *
   * @param fieldId the id in an Iceberg table, or null
   * @param needsBounds whether a chunk without min and max is at fault
   */
  public record ColumnKey(
      List<String> path, String type, @Nullable Integer fieldId, boolean needsBounds) {
    /** The column as its file names it. */
    public static ColumnKey of(Column column) {
      return new ColumnKey(column.names(), ColumnTally.typeName(column), null, true);
    }
  }

  private final long smallRowGroup;
  private final Function<Schema, List<ColumnKey>> keys;
  private final List<FileSummary> files = new ArrayList<>();
  private final Map<ColumnKey, ColumnTally> columns = new LinkedHashMap<>();
  private final Map<Schema, List<ColumnTally>> columnsBySchema = new HashMap<>();
  private final ClusteringTally<ColumnTally> clustering = new ClusteringTally<>();
  private final Map<Codec, Long> bytesByCodec = new EnumMap<>(Codec.class);
  private final Map<Finding.Kind, List<String>> faulty = new EnumMap<>(Finding.Kind.class);

  /**
   * @param rowGroupSize the size that a compaction would aim at
   */
  public LayoutTally(long rowGroupSize, Function<Schema, List<ColumnKey>> keys) {
    this.smallRowGroup = rowGroupSize / 4;
    this.keys = keys;
  }

  /**
   * Takes in a file.
   *
   * @param partition equal for the files of one folder or partition
   */
  public synchronized FileSummary add(ParquetFile parquet, Object partition) {
    Footer footer = parquet.footer();
    FileSummary file = FileSummary.of(parquet.file(), footer);
    files.add(file);
    List<ColumnTally> tallies = columnsBySchema.computeIfAbsent(footer.schema(), this::talliesOf);
    clustering.add(parquet, partition, tallies);
    Set<Finding.Kind> faults = EnumSet.noneOf(Finding.Kind.class);
    for (RowGroup group : footer.rowGroups()) {
      for (int i = 0; i < group.chunks().size(); i++) {
        addChunk(group.chunks().get(i), footer.schema().columns().get(i), tallies.get(i), faults);
      }
    }
    if (file.rowGroups().stream().filter(group -> group.bytes() < smallRowGroup).count() > 1) {
      faults.add(Finding.Kind.SMALL_ROW_GROUPS);
    }
    faults.forEach(
        kind -> faulty.computeIfAbsent(kind, unused -> new ArrayList<>()).add(file.name()));
    return file;
  }

  private List<ColumnTally> talliesOf(Schema schema) {
    return keys.apply(schema).stream()
        .map(key -> columns.computeIfAbsent(key, ColumnTally::new))
        .toList();
  }

  private void addChunk(
      ChunkMetadata chunk, Column column, ColumnTally tally, Set<Finding.Kind> faults) {
    tally.add(chunk, column);
    bytesByCodec.merge(chunk.codec(), chunk.storedSize(), Long::sum);
    if (chunk.codec().writable() != chunk.codec()) {
      faults.add(Finding.Kind.LEGACY_CODEC);
    }
    if (tally.lacksStatistics(chunk, column)) {
      faults.add(Finding.Kind.MISSING_STATISTICS);
    }
    if (ColumnTally.lacksPageIndex(chunk)) {
      faults.add(Finding.Kind.MISSING_PAGE_INDEX);
    }
  }

  public synchronized List<FileSummary> files() {
    return List.copyOf(files);
  }

  public synchronized List<ColumnSummary> columns() {
    return columns.values().stream().map(column -> column.summary(clustering.of(column))).toList();
  }

  public synchronized List<Finding> findings() {
    return faulty.entrySet().stream()
        .map(fault -> finding(fault.getKey(), fault.getValue()))
        .toList();
  }

  private Finding finding(Finding.Kind kind, List<String> names) {
    return switch (kind) {
      case SMALL_ROW_GROUPS ->
          new Finding(
              kind,
              "several row groups under " + Finding.size(smallRowGroup),
              names,
              Remedy.COMPACT);
      case LEGACY_CODEC ->
          new Finding(
              kind,
              "LZO or the old LZ4, which common readers refuse",
              names,
              Remedy.codec(Codec.ZSTD));
      case MISSING_STATISTICS ->
          new Finding(
              kind,
              "columns without min and max, so filters cannot skip row groups",
              names,
              Remedy.DECODE_ALL);
      case MISSING_PAGE_INDEX ->
          new Finding(
              kind,
              "columns without a page index, so filters cannot skip pages",
              names,
              Remedy.DECODE_ALL);
      default -> throw new IllegalStateException("no fault of a single file: " + kind);
    };
  }

  /** Of two or more, so there is one that compresses. */
  synchronized Codec mainCodec() {
    return bytesByCodec.entrySet().stream()
        .filter(codec -> codec.getKey() != Codec.UNCOMPRESSED)
        .max(Map.Entry.comparingByValue())
        .orElseThrow()
        .getKey()
        .writable();
  }
}

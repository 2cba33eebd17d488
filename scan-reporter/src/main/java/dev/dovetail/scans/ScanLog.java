package dev.dovetail.scans;

import static org.apache.iceberg.types.Types.NestedField.required;

import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.InternalData;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;
import org.apache.iceberg.util.LocationUtil;

/**
 * The scans of one table, as a folder of Avro files. Each is written once under a name of its own,
 * so writers need no lock. The name starts with the version of the format.
 */
public final class ScanLog {
  /** The table property that moves the log, for readers that may not write to the table. */
  public static final String PATH_PROPERTY = "dovetail.scan-log.path";

  private static final String VERSION = "v1-";
  private static final String EXTENSION = ".avro";
  private static final Schema SCHEMA =
      new Schema(
          required(1, "time", Types.TimestampType.withZone()),
          required(2, "engine", Types.StringType.get()),
          required(3, "snapshot_id", Types.LongType.get()),
          ids(4, "projected"),
          ids(5, "filtered"),
          ids(6, "equality_filtered"),
          ids(7, "range_filtered"),
          required(8, "missed_before", Types.LongType.get()));

  private final Table table;

  public ScanLog(Table table) {
    this.table = table;
  }

  private static Types.NestedField ids(int id, String name) {
    return required(id, name, Types.ListType.ofRequired(100 + id, Types.IntegerType.get()));
  }

  /** The default starts with an underscore, which every orphan removal passes over. */
  public String root() {
    String usual = LocationUtil.stripTrailingSlash(table.location()) + "/_dovetail/scans";
    return LocationUtil.stripTrailingSlash(table.properties().getOrDefault(PATH_PROPERTY, usual));
  }

  /** Tables may share a root, and one that is created anew has other field ids. */
  public String folder() {
    return root() + "/" + table.uuid();
  }

  public void append(List<LoggedScan> scans) throws IOException {
    String name = VERSION + System.currentTimeMillis() + "-" + UUID.randomUUID() + EXTENSION;
    OutputFile file = table.io().newOutputFile(folder() + "/" + name);
    try (FileAppender<StructLike> out =
        InternalData.write(FileFormat.AVRO, file).schema(SCHEMA).named("scan").build()) {
      scans.forEach(scan -> out.add(row(scan)));
    }
  }

  /** Whether a file of the folder is part of the log, in whatever version. */
  public static boolean isPart(String location) {
    return location.endsWith(EXTENSION);
  }

  /** Throws if the file is damaged, is still being written, or has a later version. */
  public List<LoggedScan> read(String location) throws IOException {
    if (!location.startsWith(VERSION, location.lastIndexOf('/') + 1)) {
      throw new IOException(location + ": a later version of the reporter wrote it");
    }
    List<LoggedScan> scans = new ArrayList<>();
    try (CloseableIterable<StructLike> rows =
        InternalData.read(FileFormat.AVRO, table.io().newInputFile(location))
            .project(SCHEMA)
            .build()) {
      rows.forEach(row -> scans.add(scan(row)));
    } catch (RuntimeException e) {
      throw new IOException(location + ": " + e.getMessage(), e);
    }
    if (scans.isEmpty()) {
      throw new IOException(location + ": the file is cut off");
    }
    return scans;
  }

  private static StructLike row(LoggedScan scan) {
    GenericRecord row = GenericRecord.create(SCHEMA);
    row.set(0, DateTimeUtil.microsFromInstant(scan.time()));
    row.set(1, scan.engine());
    row.set(2, scan.snapshotId());
    row.set(3, List.copyOf(scan.projected()));
    row.set(4, List.copyOf(scan.filtered()));
    row.set(5, List.copyOf(scan.equalityFiltered()));
    row.set(6, List.copyOf(scan.rangeFiltered()));
    row.set(7, scan.missedBefore());
    return row;
  }

  private static LoggedScan scan(StructLike row) {
    return new LoggedScan(
        Instant.EPOCH.plus(row.get(0, Long.class), ChronoUnit.MICROS),
        row.get(1, CharSequence.class).toString(),
        row.get(2, Long.class),
        idsAt(row, 3),
        idsAt(row, 4),
        idsAt(row, 5),
        idsAt(row, 6),
        row.get(7, Long.class));
  }

  private static Set<Integer> idsAt(StructLike row, int position) {
    List<?> ids = row.get(position, List.class);
    return ids.stream().map(Integer.class::cast).collect(Collectors.toUnmodifiableSet());
  }
}

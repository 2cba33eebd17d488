package dev.dovetail.iceberg;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.UpdatePartitionSpec;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ContentFileUtil;

/** A table that Iceberg's own writers change at random, and the rows that it should then hold. */
final class TableModel {
  private static final int ID = 1;
  private static final int KIND = 2;

  /** Where the table keeps a live row. */
  private record Place(long id, DataFile file, long position) {}

  private final Table table;

  /** The values of each row, by its id and their field ids. */
  private final NavigableMap<Long, Map<Integer, Object>> rows = new TreeMap<>();

  private final Map<Long, String> lineage = new HashMap<>();
  private long nextId;
  private int nextName;

  TableModel(Path folder, int formatVersion) {
    table =
        Fixtures.table(
                folder,
                new Schema(
                    required(ID, "id", Types.LongType.get()),
                    optional(KIND, "kind", Types.IntegerType.get()),
                    optional(3, "name", Types.StringType.get())))
            .withProperty(TableProperties.FORMAT_VERSION, Integer.toString(formatVersion))
            .withProperty(TableProperties.COMMIT_MIN_RETRY_WAIT_MS, "1")
            .withProperty(TableProperties.PARQUET_PAGE_ROW_LIMIT, "5")
            .create();
  }

  Table table() {
    table.refresh();
    return table;
  }

  String keyColumn() {
    return table().schema().findColumnName(ID);
  }

  void append(Random random) throws IOException {
    List<DataFile> files = new ArrayList<>();
    for (int i = random.nextInt(3); i >= 0; i--) {
      files.addAll(
          write(
              LongStream.generate(() -> nextId++).limit(1 + random.nextInt(12)).toArray(), random));
    }
    Fixtures.append(table, files);
  }

  /** Deletes some rows by key, each in the partition where it lies, and may write them anew. */
  void deleteByKey(Random random, boolean upsert) throws IOException {
    List<Place> victims = some(places(), random);
    if (version() == 1 || victims.isEmpty()) {
      return;
    }
    RowDelta delta = table.newRowDelta();
    for (List<Place> inFile : byFile(victims)) {
      DataFile file = inFile.get(0).file();
      delta.addDeletes(keys(file, inFile.stream().map(Place::id).toList()));
    }
    forget(victims.stream().map(Place::id).toList());
    if (upsert) {
      write(victims.stream().mapToLong(Place::id).toArray(), random).forEach(delta::addRows);
    }
    delta.commit();
  }

  /** Writes the keys of rows into the deletes of another spec's partition, where they are not. */
  void deleteInVain(Random random) throws IOException {
    List<Place> places = places();
    Optional<DataFile> target =
        places.stream()
            .map(Place::file)
            .filter(file -> file.specId() == table.spec().specId() && table.spec().isPartitioned())
            .findFirst();
    List<Long> elsewhere =
        places.stream()
            .filter(row -> row.file().specId() != table.spec().specId())
            .map(Place::id)
            .toList();
    if (version() > 1 && target.isPresent() && !elsewhere.isEmpty()) {
      DeleteFiles.commit(table, List.of(keys(target.get(), some(elsewhere, random))));
    }
  }

  /** A delete for all partitions, by a key that may be null. */
  void deleteKind(Random random) throws IOException {
    if (version() == 1) {
      return;
    }
    Schema key = TypeUtil.select(table.schema(), Set.of(KIND));
    Object kind = value(key.findField(KIND), random);
    DeleteFiles.commit(
        table,
        List.of(
            DeleteFiles.keys(
                table,
                FileFormat.PARQUET,
                table.specs().get(0),
                null,
                List.of(DeleteFiles.row(key, kind)))));
    forget(rows.keySet().stream().filter(id -> hasKind(id, kind)).toList());
  }

  void deleteByPosition(Random random) throws IOException {
    List<Place> places = places();
    if (version() == 1 || places.isEmpty()) {
      return;
    }
    RowDelta delta = table.newRowDelta().validateFromSnapshot(table.currentSnapshot().snapshotId());
    for (List<Place> live : some(byFile(places), random)) {
      List<Place> victims = random.nextInt(5) == 0 ? live : some(live, random);
      List<DataFile> file = List.of(live.get(0).file());
      if (version() == 2) {
        long[] positions = victims.stream().mapToLong(Place::position).sorted().toArray();
        delta.addDeletes(DeleteFiles.positions(table, FileFormat.PARQUET, file, positions));
      } else {
        // A vector replaces all earlier position deletes of its file.
        long[] dead =
            LongStream.range(0, file.get(0).recordCount())
                .filter(
                    at ->
                        live.stream()
                            .noneMatch(row -> row.position() == at && !victims.contains(row)))
                .toArray();
        DeleteFiles.vectors(table, file, dead).forEach(delta::addDeletes);
        tasks().get(file.get(0).location()).deletes().stream()
            .filter(ContentFileUtil::isDV)
            .forEach(delta::removeDeletes);
      }
      forget(victims.stream().map(Place::id).toList());
    }
    delta.commit();
  }

  void deleteFile(Random random) throws IOException {
    List<List<Place>> files = byFile(places());
    if (!files.isEmpty()) {
      List<Place> victims = files.get(random.nextInt(files.size()));
      table.newDelete().deleteFile(victims.get(0).file()).commit();
      forget(victims.stream().map(Place::id).toList());
    }
  }

  void changeSchema(Random random) {
    List<Types.NestedField> columns = table().schema().columns();
    Types.NestedField column = columns.get(random.nextInt(columns.size()));
    UpdateSchema update = table.updateSchema();
    String name = "c" + nextName++;
    switch (random.nextInt(5)) {
      case 0 -> update.renameColumn(column.name(), name);
      case 1 -> update.moveFirst(column.name());
      case 2 -> {
        if (column.type().equals(Types.IntegerType.get())) {
          update.updateColumn(column.name(), Types.LongType.get());
        }
      }
      case 3 -> {
        if (column.fieldId() > KIND) {
          update.deleteColumn(column.name()).addColumn(column.name(), Types.StringType.get());
        }
      }
      default ->
          update.addColumn(name, Types.IntegerType.get(), version() == 3 ? Literal.of(7) : null);
    }
    update.commit();
  }

  void changeSpec(Random random) {
    List<PartitionField> fields =
        table().spec().fields().stream().filter(field -> !field.transform().isVoid()).toList();
    int source = random.nextBoolean() ? ID : KIND;
    String column = table.schema().findColumnName(source);
    Optional<PartitionField> present =
        fields.stream().filter(field -> field.sourceId() == source).findFirst();
    UpdatePartitionSpec update = table.updateSpec();
    if (present.isPresent()) {
      update.removeField(present.get().name());
    } else if (source == KIND) {
      update.addField("p" + nextName++, Expressions.ref(column));
    } else {
      update.addField(
          "p" + nextName++,
          random.nextBoolean() ? Expressions.bucket(column, 2) : Expressions.truncate(column, 30));
    }
    update.commit();
  }

  void upgrade() {
    int next = Math.min(3, version() + 1);
    table.updateProperties().set(TableProperties.FORMAT_VERSION, Integer.toString(next)).commit();
  }

  /** Reads the table with Iceberg's own reader: whole, and under filters that prune files. */
  void check(Random random) throws IOException {
    Schema schema = table().schema();
    int kind = random.nextInt(3);
    long id = random.nextLong(nextId + 1);
    assertThat(Fixtures.rows(table)).isEqualTo(expected(any -> true));
    assertThat(Fixtures.rows(table, Expressions.equal(schema.findColumnName(KIND), kind)))
        .isEqualTo(expected(row -> hasKind(row, kind)));
    assertThat(Fixtures.rows(table, Expressions.equal(keyColumn(), id)))
        .isEqualTo(expected(row -> row == id));
    checkLineage();
  }

  /** Once a row has an id, it keeps that and its sequence number. */
  void checkLineage() throws IOException {
    if (version() == 3) {
      for (Record row :
          read(MetadataColumns.ROW_ID, MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER)) {
        if (row.get(1) != null) {
          String found = row.get(1) + " at " + row.get(2);
          assertThat(found).isEqualTo(lineage.computeIfAbsent((Long) row.get(0), key -> found));
        }
      }
    }
  }

  private List<String> expected(Predicate<Long> ids) {
    return rows.keySet().stream()
        .filter(ids)
        .map(
            id ->
                table.schema().columns().stream()
                    .map(
                        column ->
                            rows.get(id).getOrDefault(column.fieldId(), column.initialDefault()))
                    .toList()
                    .toString())
        .sorted()
        .toList();
  }

  private boolean hasKind(long id, Object kind) {
    return String.valueOf(rows.get(id).get(KIND)).equals(String.valueOf(kind));
  }

  private List<DataFile> write(long[] ids, Random random) throws IOException {
    Schema schema = table().schema();
    Map<String, List<Record>> partitions = new TreeMap<>();
    PartitionKey partition = new PartitionKey(table.spec(), schema);
    for (long id : ids) {
      Record row = GenericRecord.create(schema);
      Map<Integer, Object> values = new HashMap<>();
      for (Types.NestedField column : schema.columns()) {
        values.put(column.fieldId(), column.fieldId() == ID ? (Object) id : value(column, random));
        row.setField(column.name(), values.get(column.fieldId()));
      }
      rows.put(id, values);
      partition.partition(row);
      partitions.computeIfAbsent(partition.toPath(), path -> new ArrayList<>()).add(row);
    }
    List<DataFile> files = new ArrayList<>();
    for (List<Record> inPartition : partitions.values()) {
      files.add(Fixtures.write(table, inPartition));
    }
    return files;
  }

  private static Object value(Types.NestedField column, Random random) {
    int value = random.nextInt(4);
    return value == 3
        ? null
        : switch (column.type().typeId()) {
          case INTEGER -> (Object) value;
          case LONG -> (Object) (long) value;
          default -> "v" + random.nextInt(50);
        };
  }

  private DeleteFile keys(DataFile inPartitionOf, List<Long> ids) throws IOException {
    Schema key = TypeUtil.select(table.schema(), Set.of(ID));
    PartitionSpec spec = table.specs().get(inPartitionOf.specId());
    return DeleteFiles.keys(
        table,
        FileFormat.PARQUET,
        spec,
        inPartitionOf.partition(),
        ids.stream().map(id -> DeleteFiles.row(key, id)).toList());
  }

  private void forget(List<Long> ids) {
    ids.forEach(rows::remove);
    ids.forEach(lineage::remove);
  }

  private List<Place> places() throws IOException {
    Map<String, FileScanTask> tasks = tasks();
    return read(MetadataColumns.FILE_PATH, MetadataColumns.ROW_POSITION).stream()
        .map(
            row ->
                new Place(
                    (Long) row.get(0), tasks.get(row.get(1).toString()).file(), (Long) row.get(2)))
        .sorted(Comparator.comparingLong(Place::id))
        .toList();
  }

  private List<Record> read(Types.NestedField first, Types.NestedField second) throws IOException {
    Schema columns = new Schema(table().schema().findField(ID), first, second);
    List<Record> found = new ArrayList<>();
    try (CloseableIterable<Record> records = IcebergGenerics.read(table).project(columns).build()) {
      records.forEach(found::add);
    }
    return found;
  }

  private Map<String, FileScanTask> tasks() throws IOException {
    Map<String, FileScanTask> tasks = new HashMap<>();
    try (CloseableIterable<FileScanTask> planned = table().newScan().planFiles()) {
      planned.forEach(task -> tasks.put(task.file().location(), task));
    }
    return tasks;
  }

  private static List<List<Place>> byFile(List<Place> places) {
    return List.copyOf(
        places.stream()
            .collect(
                Collectors.groupingBy(
                    row -> row.file().location(), LinkedHashMap::new, Collectors.toList()))
            .values());
  }

  /** Up to three of them, and at least one if there are any. */
  private static <T> List<T> some(List<T> all, Random random) {
    List<T> shuffled = new ArrayList<>(all);
    Collections.shuffle(shuffled, random);
    return shuffled.subList(0, Math.min(all.size(), 1 + random.nextInt(3)));
  }

  private int version() {
    return TableUtil.formatVersion(table());
  }
}

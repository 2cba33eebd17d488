package dev.dovetail.iceberg.internal.schema;

import dev.dovetail.engine.ColumnSource;
import dev.dovetail.format.read.ParquetFile;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.Field;
import dev.dovetail.format.schema.Repetition;
import dev.dovetail.format.schema.Schema;
import dev.dovetail.format.spi.Fill;
import dev.dovetail.iceberg.internal.schema.ColumnMatch.Place;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Table;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Finds the fields of an Iceberg schema in a table's Parquet files, and gives them the values that
 * Iceberg's readers would. The schema may hold dropped fields and the row lineage columns. Many
 * threads may call it at once.
 */
public final class ColumnResolver {
  /** A file's schema with the ids that readers give it, and where the wanted columns are in it. */
  private record Layout(Schema numbered, ColumnMatch match) {}

  private final Table table;
  private final org.apache.iceberg.Schema projection;
  private final Schema schema;
  private final @Nullable NameMapping mapping;
  private final Map<Integer, Column> columnsById = new HashMap<>();
  private final Map<Schema, Layout> layouts = new ConcurrentHashMap<>();

  public ColumnResolver(Table table, org.apache.iceberg.Schema projection) {
    this.table = table;
    this.projection = projection;
    this.schema = ParquetSchemas.convert(projection);
    this.mapping = SchemaHistory.nameMapping(table);
    schema.columns().forEach(column -> columnsById.putIfAbsent(fieldId(column), column));
  }

  /** The id of the field that a leaf stores. The two leaves of a variant share one. */
  public static int fieldId(Column column) {
    Integer own = column.leaf().id();
    return own != null
        ? own
        : Objects.requireNonNull(column.path().get(column.path().size() - 2).id());
  }

  public org.apache.iceberg.Schema projection() {
    return projection;
  }

  /** The projection as Iceberg's specification stores it. */
  public Schema schema() {
    return schema;
  }

  public List<Column> columns() {
    return schema.columns();
  }

  /** The leaf of a primitive field, which must not be of the type {@code unknown}. */
  public Column column(int fieldId) {
    return Objects.requireNonNull(columnsById.get(fieldId), () -> "no column has id " + fieldId);
  }

  public ColumnMatch match(ParquetFile file) {
    Layout layout = layouts.computeIfAbsent(file.footer().schema(), this::layout);
    return ReaderDisputes.overSigns(file.footer(), layout.numbered, columnsById::containsKey)
        .<ColumnMatch>map(ColumnMatch.Ambiguous::new)
        .orElse(layout.match);
  }

  /** Why readers disagree on an ORC or Avro file. Without a mapping, they go by today's names. */
  public Optional<String> dispute(StoredNames file) {
    return ReaderDisputes.overLetterCase(
        file,
        mapping != null ? mapping : MappingUtil.create(projection),
        id -> projection.findField(id) != null);
  }

  private Layout layout(Schema file) {
    if (FieldIds.anyIn(file.fields())) {
      return layout(file, Optional.empty());
    }
    if (mapping != null) {
      return layout(
          FieldIds.byName(file, mapping),
          ReaderDisputes.overLetterCase(file, mapping, id -> projection.findField(id) != null));
    }
    Schema numbered = FieldIds.byPosition(file);
    return layout(numbered, ReaderDisputes.overPositions(table, numbered));
  }

  private Layout layout(Schema numbered, Optional<String> dispute) {
    return new Layout(
        numbered,
        dispute.isPresent()
            ? new ColumnMatch.Ambiguous(dispute.get())
            : SchemaMatcher.match(schema, numbered));
  }

  /** Where each of {@link #columns} comes from, in the file of this task. */
  public List<ColumnSource> sources(ParquetFile file, FileScanTask task) throws IOException {
    return sources(file, PartitionValues.of(task, projection, columnsById), task.file());
  }

  /** The same for a delete file, whose partition says nothing of its values. */
  public List<ColumnSource> sources(ParquetFile file, DeleteFile entry) throws IOException {
    return sources(file, Map.of(), entry);
  }

  private List<ColumnSource> sources(
      ParquetFile file, Map<Integer, Fill> identities, ContentFile<?> entry) throws IOException {
    List<Place> places = places(file);
    List<ColumnSource> sources = new ArrayList<>(places.size());
    for (Column column : columns()) {
      sources.add(source(column, places.get(column.index()), identities, file, entry));
    }
    return sources;
  }

  ColumnSource source(int fieldId, ParquetFile file, FileScanTask task) throws IOException {
    Column column = column(fieldId);
    return source(
        column,
        places(file).get(column.index()),
        PartitionValues.of(task, projection, columnsById),
        file,
        task.file());
  }

  private List<Place> places(ParquetFile file) throws IOException {
    ColumnMatch match = match(file);
    if (match instanceof ColumnMatch.Found found) {
      return found.places();
    }
    throw new IOException(
        file.file().name()
            + ": "
            + (match instanceof ColumnMatch.Foreign foreign
                ? foreign.reason()
                : ((ColumnMatch.Ambiguous) match).reason()));
  }

  private ColumnSource source(
      Column column,
      Place place,
      Map<Integer, Fill> identities,
      ParquetFile file,
      ContentFile<?> entry)
      throws IOException {
    int id = fieldId(column);
    int length = column.path().size();
    Column stored = place.depth() == length ? place.leaf() : null;
    if (id == MetadataColumns.ROW_ID.fieldId()
        || id == MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER.fieldId()) {
      Fill inherited = inherited(column, entry);
      return stored == null || inherited instanceof Fill.Null
          ? new ColumnSource.Missing(inherited)
          : new ColumnSource.Coalesced(stored.index(), inherited);
    }
    // Readers take an identity column from the partition even where the file stores it.
    Fill identity = identities.get(id);
    if (stored != null
        && (identity == null || PartitionValues.isAllOf(identity, column, stored, file.footer()))) {
      return new ColumnSource.Stored(stored.index());
    }
    int depth = Math.min(place.depth(), length - 1);
    Fill fill =
        depth < length - 1 ? Fill.Null.VALUE : identity != null ? identity : initialDefault(column);
    Field missing = column.path().get(depth);
    if (fill instanceof Fill.Null && missing.repetition() == Repetition.REQUIRED) {
      throw new IOException(
          entry.location()
              + ": it lacks the required column "
              + projection.findColumnName(Objects.requireNonNull(missing.id()))
              + ", which has no initial default");
    }
    return depth == 0
        ? new ColumnSource.Missing(fill)
        : new ColumnSource.MissingChild(Objects.requireNonNull(place.leaf()).index(), depth, fill);
  }

  private Fill initialDefault(Column column) {
    Types.NestedField field = projection.findField(fieldId(column));
    return PartitionValues.constant(column, field.type(), field.initialDefault());
  }

  /** The lineage of rows that store none. Files from before an upgrade to version 3 have none. */
  private static Fill inherited(Column column, ContentFile<?> entry) {
    Long firstRowId = entry.firstRowId();
    if (firstRowId == null) {
      return Fill.Null.VALUE;
    }
    return fieldId(column) == MetadataColumns.ROW_ID.fieldId()
        ? new Fill.Sequence(firstRowId)
        : PartitionValues.constant(column, Types.LongType.get(), entry.dataSequenceNumber());
  }
}

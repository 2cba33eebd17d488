package dev.dovetail.iceberg.lifecycle;

import dev.dovetail.iceberg.internal.plan.FileEdit;
import dev.dovetail.iceberg.internal.run.ExpirySurvey;
import dev.dovetail.iceberg.internal.store.Requests;
import dev.dovetail.iceberg.internal.table.Manifests;
import dev.dovetail.iceberg.internal.table.TableState;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.FileIO;

/** Finds the snapshots of a table that keep expired values on disk. */
final class ValueHolders {
  private final TableMetadata metadata;
  private final FileIO io;
  private final Set<Integer> fieldIds;
  private final Expression filter;
  private final Predicate<String> isClean;
  private final Map<String, Boolean> manifests = new ConcurrentHashMap<>();

  /**
   * @param planned the schema in which the edit's filter names its columns
   * @param isClean whether a data file is known to hold none
   */
  ValueHolders(TableState now, Schema planned, FileEdit.Expire edit, Predicate<String> isClean) {
    this.metadata = now.metadata();
    this.io = now.table().io();
    this.fieldIds = edit.fieldIds();
    this.filter =
        planned.sameSchema(metadata.schema()) ? edit.files(planned) : Expressions.alwaysTrue();
    this.isClean = isClean;
  }

  List<ColumnExpiry.Holder> find() throws IOException {
    Set<Long> holding = ConcurrentHashMap.newKeySet();
    Requests.forEach(
        metadata.snapshots(),
        snapshot -> {
          if (hasFields(snapshot)
              && Manifests.of(snapshot, io).stream().anyMatch(this::holdsValues)) {
            holding.add(snapshot.snapshotId());
          }
        });
    return metadata.snapshots().stream()
        .filter(snapshot -> holding.contains(snapshot.snapshotId()))
        .map(this::describe)
        .toList();
  }

  /** Files cannot hold a column that was added after their snapshot. */
  private boolean hasFields(Snapshot snapshot) {
    Schema schema =
        snapshot.schemaId() == null ? null : metadata.schemasById().get(snapshot.schemaId());
    return schema == null || fieldIds.stream().anyMatch(id -> schema.findField(id) != null);
  }

  private boolean holdsValues(ManifestFile manifest) {
    return manifest.content() == ManifestContent.DATA
        && manifests.computeIfAbsent(manifest.path(), path -> read(manifest));
  }

  private boolean read(ManifestFile manifest) {
    try (ManifestReader<DataFile> files =
        ManifestFiles.read(manifest, io, metadata.specsById()).filterRows(filter)) {
      for (DataFile file : files) {
        if (ExpirySurvey.mayHaveValues(file, fieldIds) && !isClean.test(file.location())) {
          return true;
        }
      }
      return false;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private ColumnExpiry.Holder describe(Snapshot snapshot) {
    List<String> refs =
        metadata.refs().keySet().stream()
            .filter(name -> metadata.ref(name).snapshotId() == snapshot.snapshotId())
            .sorted()
            .toList();
    return new ColumnExpiry.Holder(
        snapshot.snapshotId(), Instant.ofEpochMilli(snapshot.timestampMillis()), refs);
  }
}

package dev.dovetail.iceberg.internal.rewrite;

import dev.dovetail.engine.WriteOptions;
import dev.dovetail.engine.WrittenFile;
import dev.dovetail.format.io.TargetFile;
import dev.dovetail.format.meta.RowGroup;
import dev.dovetail.iceberg.internal.plan.RewriteSpec;
import dev.dovetail.iceberg.internal.plan.TableShape;
import dev.dovetail.iceberg.internal.sort.Sorting;
import dev.dovetail.iceberg.internal.store.TableFiles;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.OutputFileFactory;
import org.jspecify.annotations.Nullable;

/** Names a group's new files, and gives them their manifest entries. Many threads call it. */
final class GroupOutputs {
  private record Place(String location, StructLike partition) {}

  private final FileIO io;
  private final TableShape shape;
  private final OutputFileFactory names;
  private final @Nullable Sorting sorting;
  private final FileStyle style;
  private final Map<String, Place> places = new ConcurrentHashMap<>();

  GroupOutputs(Table table, TableShape shape, RewriteSpec spec, FileStyle style) {
    this.io = table.io();
    this.shape = shape;
    this.sorting = spec.sorting();
    this.style = style;
    // Other groups and rewriters work for the same run, and a task may be retried.
    this.names =
        OutputFileFactory.builderFor(table, 0, ThreadLocalRandom.current().nextLong(Long.MAX_VALUE))
            .format(FileFormat.PARQUET)
            .operationId(spec.operationId())
            .suffix(style.suffix())
            .build();
  }

  WriteOptions options() {
    return style.options();
  }

  TargetFile newFile(StructLike partition) {
    OutputFile output =
        (shape.spec().isPartitioned()
                ? names.newOutputFile(shape.spec(), partition)
                : names.newOutputFile())
            .encryptingOutputFile();
    TargetFile target = TableFiles.target(io, output);
    places.put(target.name(), new Place(output.location(), partition));
    return target;
  }

  DataFile entry(WrittenFile written) {
    Place place = Objects.requireNonNull(places.get(written.file().name()));
    return DataFiles.builder(shape.spec())
        .withPath(place.location)
        .withFormat(FileFormat.PARQUET)
        .withPartition(place.partition)
        .withFileSizeInBytes(written.length())
        .withSortOrderId(
            sorting == null || written.order() == null
                ? style.sortOrderId()
                : sorting.sortOrderId())
        .withMetrics(ManifestMetrics.of(written.footer(), shape.columns()))
        .withSplitOffsets(written.footer().rowGroups().stream().map(RowGroup::offset).toList())
        .build();
  }
}

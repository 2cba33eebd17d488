package dev.dovetail.iceberg.internal.rewrite;

import dev.dovetail.iceberg.internal.schema.PartitionValues;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.StructLikeMap;
import org.jspecify.annotations.Nullable;

/** Finds files' partitions in the output spec from those that they have, without reading a row. */
public final class ImpliedPartitions {
  /** Files whose rows all belong to one partition of the output spec. */
  public record Part(StructLike partition, List<FileScanTask> tasks) {}

  private ImpliedPartitions() {}

  /** Empty if the rows of some file may lie in several partitions. */
  public static List<Part> of(List<FileScanTask> tasks, PartitionSpec output) {
    List<Part> parts = new ArrayList<>();
    StructLikeMap<Part> byPartition = StructLikeMap.create(output.partitionType());
    for (FileScanTask task : tasks) {
      StructLike partition =
          task.file().specId() == output.specId() ? task.file().partition() : imply(task, output);
      if (partition == null) {
        return List.of();
      }
      Part part = byPartition.get(partition);
      if (part == null) {
        part = new Part(partition, new ArrayList<>());
        byPartition.put(partition, part);
        parts.add(part);
      }
      part.tasks.add(task);
    }
    return parts;
  }

  private static @Nullable StructLike imply(FileScanTask task, PartitionSpec output) {
    PartitionData partition = new PartitionData(output.partitionType());
    List<PartitionField> known = task.spec().fields();
    for (int i = 0; i < output.fields().size(); i++) {
      PartitionField wanted = output.fields().get(i);
      boolean found = wanted.transform().isVoid();
      for (int j = 0; j < known.size() && !found; j++) {
        PartitionField field = known.get(j);
        if (field.sourceId() != wanted.sourceId()) {
          continue;
        }
        Object value = task.file().partition().get(j, Object.class);
        if (field.transform().toString().equals(wanted.transform().toString())) {
          Type type = output.partitionType().fields().get(i).type();
          partition.set(i, value == null ? null : PartitionValues.widen(type, value));
          found = true;
        } else if (field.transform().isIdentity()) {
          Type type = output.schema().findType(wanted.sourceId());
          partition.set(
              i,
              value == null
                  ? null
                  : RowPartitions.bind(wanted, type).apply(PartitionValues.widen(type, value)));
          found = true;
        }
      }
      if (!found) {
        return null;
      }
    }
    return partition;
  }
}

package dev.dovetail.iceberg.internal.rewrite;

import dev.dovetail.engine.CompactionResult;
import java.io.Serializable;
import java.util.List;
import org.apache.iceberg.DataFile;

/**
 * What became of a group, and what to commit for it.
 *
 * @param replaced the files whose live rows are all in {@code added}; empty if nothing is to change
 */
public record GroupOutcome(List<DataFile> replaced, List<DataFile> added, CompactionResult result)
    implements Serializable {
  public GroupOutcome {
    replaced = List.copyOf(replaced);
    added = List.copyOf(added);
  }

  /** Of a group that was rewritten in parts. */
  public static GroupOutcome sum(List<GroupOutcome> parts) {
    return new GroupOutcome(
        parts.stream().flatMap(part -> part.replaced.stream()).toList(),
        parts.stream().flatMap(part -> part.added.stream()).toList(),
        CompactionResult.sum(parts.stream().map(GroupOutcome::result).toList()));
  }
}

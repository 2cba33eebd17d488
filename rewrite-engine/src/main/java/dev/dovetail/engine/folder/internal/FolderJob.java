package dev.dovetail.engine.folder.internal;

import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.Verifier;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.engine.folder.internal.schema.ColumnName;
import java.util.Arrays;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** How the files of folders are rewritten, wherever the outputs go. */
public record FolderJob(
    WriteOptions write,
    EngineOptions engine,
    ColumnChanges changes,
    @Nullable FolderOrder order,
    @Nullable Verifier verifier) {

  /** Whether it asks for something of which a footer cannot show that a file has it. */
  public boolean rewritesEveryFile() {
    return order != null
        || write.writerVersion() != null
        || write.smallestEncoding()
        || onlyDecodes();
  }

  private boolean onlyDecodes() {
    return engine.tiers().equals(Set.of("row"));
  }

  /** The options that shape an output, spelled the same in every run. */
  public String settings() {
    return Arrays.asList(
            write.targetFileSize(),
            write.rowGroupSize(),
            write.copyRowGroupsOver(),
            write.compression(),
            write.writerVersion(),
            write.smallestEncoding(),
            new TreeSet<>(write.extraEncodings()),
            onlyDecodes(),
            order == null ? null : order.order(),
            changes.drops().stream().map(ColumnName::text).sorted().toList(),
            changes.bloomFilters().stream().map(ColumnName::text).sorted().toList())
        .toString();
  }
}

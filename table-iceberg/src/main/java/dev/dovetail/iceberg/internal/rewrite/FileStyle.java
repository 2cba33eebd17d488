package dev.dovetail.iceberg.internal.rewrite;

import dev.dovetail.engine.WriteOptions;
import dev.dovetail.format.meta.Compression;
import dev.dovetail.iceberg.internal.plan.ColdMark;
import dev.dovetail.iceberg.internal.plan.FileEdit;
import dev.dovetail.iceberg.internal.plan.RewriteSpec;
import dev.dovetail.iceberg.internal.sort.RunMark;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * What a group's new files take over from the old ones, or from the run.
 *
 * @param suffix ends their names
 * @param sortOrderId the order that files claim whose rows were not reordered
 */
public record FileStyle(WriteOptions options, @Nullable String suffix, int sortOrderId)
    implements Serializable {
  public static FileStyle of(Table table, RewriteSpec spec, List<FileScanTask> files) {
    Optional<Compression> cold =
        spec.edit() instanceof FileEdit.Cool cool
            ? Optional.of(cool.compression())
            : ColdMark.shared(files).filter(codec -> spec.keepsColdCodec());
    DataFile first = files.get(0).file();
    boolean keepsOrder = spec.edit() != null && first.specId() == spec.outputSpecId();
    Optional<String> run =
        keepsOrder
            ? Optional.ofNullable(RunMark.find(first.location())).map(RunMark::suffix)
            : Optional.ofNullable(spec.fileSuffix());
    return new FileStyle(
        cold.map(spec.options()::withCompression).orElse(spec.options()),
        Stream.of(run, cold.map(ColdMark::suffix))
            .flatMap(Optional::stream)
            .reduce((left, right) -> left + "-" + right)
            .orElse(null),
        keepsOrder ? orderAfterEdit(table, spec, first) : SortOrder.unsorted().orderId());
  }

  /** The table's present sort keys cannot expire, but those of an earlier order can. */
  private static int orderAfterEdit(Table table, RewriteSpec spec, DataFile file) {
    SortOrder order =
        file.sortOrderId() == null ? null : table.sortOrders().get(file.sortOrderId());
    boolean holds =
        order != null
            && (!(spec.edit() instanceof FileEdit.Expire)
                || order.orderId() == table.sortOrder().orderId());
    return order != null && holds ? order.orderId() : SortOrder.unsorted().orderId();
  }
}

package dev.dovetail.engine;

import dev.dovetail.format.io.TargetFile;
import dev.dovetail.format.meta.Footer;
import dev.dovetail.format.order.RowOrder;
import org.jspecify.annotations.Nullable;

/**
 * A finished output. Its footer's statistics are true, and may hold more than the file shows: the
 * bounds of a chunk with NaN are here, covering its other values.
 *
 * @param order the order that its rows are known to be in, or null
 * @param bucket the bucket or range that its rows belong to; 0 unless the group was split
 */
public record WrittenFile(
    TargetFile file, long length, Footer footer, @Nullable RowOrder order, int bucket) {}

package dev.dovetail.engine;

import dev.dovetail.format.decode.HeldColumn;
import dev.dovetail.format.io.TargetFile;
import dev.dovetail.format.order.KeySample;
import dev.dovetail.format.order.KeyTransform;
import dev.dovetail.format.order.RowOrder;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a group's rows are moved: sorted, split over buckets with files of their own, or both. Rows
 * that it does not tell apart keep their order.
 *
 * @param order of the output's columns, within each bucket; null to only split
 * @param sample where a curve's ranks come from; null to sample the group itself
 * @param absentKeysAreNull whether a key that an output's schema lacks counts as null, rather than
 *     as an error
 */
public record Reordering(
    @Nullable RowOrder order,
    KeyTransform.Source transforms,
    @Nullable KeySample sample,
    @Nullable Split split,
    boolean absentKeysAreNull) {

  /** Gives the n-th output file of a group, counted from 0 over all its buckets. */
  @FunctionalInterface
  public interface BucketFiles {
    TargetFile get(int bucket, int n);
  }

  /** Gives rows their buckets by their values. Many threads call it, for some rows repeatedly. */
  public interface Buckets {
    /** The columns of the output that decide. They lie outside any list or map. */
    List<Column> columns(Schema output);

    /** Each row's bucket, from 0 on, which must be the same whenever the values are. */
    int[] assign(List<HeldColumn> columns, int rowCount);
  }

  /** Buckets are written one after another, in the order of their numbers. */
  public sealed interface Split {
    BucketFiles files();
  }

  /** Into the buckets that the caller assigns. */
  public record ByValue(Buckets buckets, BucketFiles files) implements Split {}

  /** Into ranges of the order that hold about equal shares of the sample, and no key twice. */
  public record ByRange(int ranges, BucketFiles files) implements Split {}

  public Reordering {
    if (order == null && !(split instanceof ByValue)) {
      throw new IllegalArgumentException("a reordering needs an order or buckets");
    }
    if (split instanceof ByRange byRange && (sample == null || byRange.ranges < 1)) {
      throw new IllegalArgumentException("a split by range needs a sample and at least one range");
    }
  }

  public static Reordering by(RowOrder order) {
    return by(order, KeyTransform.Source.NONE);
  }

  public static Reordering by(RowOrder order, KeyTransform.Source transforms) {
    return new Reordering(order, transforms, null, null, false);
  }

  /** Splits without sorting. */
  public static Reordering into(Buckets buckets, BucketFiles files) {
    return new Reordering(null, KeyTransform.Source.NONE, null, new ByValue(buckets, files), false);
  }

  public Reordering withSplit(Split value) {
    return new Reordering(order, transforms, sample, value, absentKeysAreNull);
  }

  /** Groups that share a sample, from {@code RewriteEngine.sample}, share ranks and ranges. */
  public Reordering withSample(KeySample value) {
    return new Reordering(order, transforms, value, split, absentKeysAreNull);
  }

  public Reordering withAbsentKeysAsNull() {
    return new Reordering(order, transforms, sample, split, true);
  }
}

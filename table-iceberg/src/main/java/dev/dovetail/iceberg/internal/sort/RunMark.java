package dev.dovetail.iceberg.internal.sort;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The end of a sorted file's name, which says what run it belongs to. A name is in the manifests,
 * so planning opens no file; it outlives snapshots; and it is gone once another writer rewrites the
 * rows.
 *
 * @param order a checksum of the order's keys
 * @param run the same for all files that one compaction wrote
 * @param sizes a checksum of the range of file sizes that the run was written for
 */
public record RunMark(int order, int run, long sizes) {
  /** The 1 is the version of this form. A file with another version counts as unmarked. */
  private static final String PREFIX = "run1";

  private static final Pattern IN_LOCATION =
      Pattern.compile("-" + PREFIX + "_([0-9a-f]{8})_([0-9a-f]{8})_(\\d{1,18})[-.][^/]*$");

  public static RunMark of(TableOrder order, String operationId, long least, long most) {
    return new RunMark(order.checksum(), operationId.hashCode(), sizes(least, most));
  }

  static long sizes(long least, long most) {
    return Integer.toUnsignedLong(List.of(least, most).hashCode());
  }

  public static @Nullable RunMark find(String location) {
    Matcher name = IN_LOCATION.matcher(location);
    return name.find()
        ? new RunMark(
            Integer.parseUnsignedInt(name.group(1), 16),
            Integer.parseUnsignedInt(name.group(2), 16),
            Long.parseLong(name.group(3)))
        : null;
  }

  public String suffix() {
    return String.format(Locale.ROOT, "%s_%08x_%08x_%d", PREFIX, order, run, sizes);
  }
}

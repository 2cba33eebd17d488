package dev.dovetail.format.write;

import dev.dovetail.format.meta.Bounds;
import dev.dovetail.format.meta.Bounds.Exactness;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.PhysicalType;
import dev.dovetail.format.schema.ValueOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Shortens the bounds of byte arrays so that they still hold, and text stays valid UTF-8. */
final class ShortBounds {
  private static final int LAST_BEFORE_SURROGATES = 0xD7FF;

  private ShortBounds() {}

  static Bounds cut(Bounds bounds, Column column, int limit) {
    boolean tooLong = bounds.min().length > limit || bounds.max().length > limit;
    if (!tooLong
        || column.type() != PhysicalType.BYTE_ARRAY
        || column.order() != ValueOrder.BYTES) {
      return bounds;
    }
    byte[] min = bounds.min().length > limit ? prefix(bounds.min(), limit) : bounds.min();
    byte[] max = bounds.max().length > limit ? above(prefix(bounds.max(), limit)) : null;
    return new Bounds(
        min,
        max == null ? bounds.max() : max,
        min.length < bounds.min().length ? Exactness.INEXACT : bounds.minExactness(),
        max == null ? bounds.maxExactness() : Exactness.INEXACT);
  }

  /** Does not end inside a character, if the bytes are text. */
  private static byte[] prefix(byte[] value, int limit) {
    int end = limit;
    while (end > limit - 3 && (value[end] & 0xC0) == 0x80) {
      end--;
    }
    return Arrays.copyOf(value, end);
  }

  /** A value above all that start with {@code prefix}, or null if there is none. */
  private static byte @Nullable [] above(byte[] prefix) {
    String text = new String(prefix, StandardCharsets.UTF_8);
    if (Arrays.equals(text.getBytes(StandardCharsets.UTF_8), prefix)) {
      for (int end = text.length(); end > 0; ) {
        int last = text.codePointBefore(end);
        end -= Character.charCount(last);
        if (last < Character.MAX_CODE_POINT) {
          int next = last == LAST_BEFORE_SURROGATES ? Character.MAX_SURROGATE + 1 : last + 1;
          return (text.substring(0, end) + Character.toString(next))
              .getBytes(StandardCharsets.UTF_8);
        }
      }
      return null;
    }
    for (int end = prefix.length; end > 0; end--) {
      if (prefix[end - 1] != -1) {
        byte[] raised = Arrays.copyOf(prefix, end);
        raised[end - 1]++;
        return raised;
      }
    }
    return null;
  }
}

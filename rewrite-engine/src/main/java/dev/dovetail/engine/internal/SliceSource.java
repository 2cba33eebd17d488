package dev.dovetail.engine.internal;

import dev.dovetail.engine.WriteOptions;
import dev.dovetail.format.meta.Compression;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Input row groups in the order of their rows, a few at a time. */
interface SliceSource {
  /** Null at the end. */
  @Nullable List<RowSlice> next() throws IOException;

  /** About the stored size of those that are still to come. */
  long bytesLeft();

  /** All row groups of the queue's current kind. */
  static SliceSource of(
      Input first, InputQueue rest, WriteOptions options, Compression compression) {
    return new SliceSource() {
      private @Nullable Input waiting = first;

      @Override
      public @Nullable List<RowSlice> next() throws IOException {
        Input input = waiting != null ? waiting : rest.next();
        waiting = null;
        return input == null ? null : RowSlice.allOf(input, options, compression);
      }

      @Override
      public long bytesLeft() {
        return rest.bytesLeft();
      }
    };
  }
}

package dev.dovetail.format.write;

import dev.dovetail.format.io.ByteRange;
import dev.dovetail.format.io.ByteSink;
import dev.dovetail.format.io.ByteSource;
import dev.dovetail.format.io.Bytes;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some bytes of a finished chunk, wherever they are until it is placed. */
sealed interface Segment {
  long length();

  void writeTo(ByteSink sink) throws IOException;

  /** This and the next as one, or null if they are not adjacent. */
  @Nullable Segment join(Segment next);

  default void appendTo(List<Segment> segments) {
    Segment joined = segments.isEmpty() ? null : segments.get(segments.size() - 1).join(this);
    if (joined == null) {
      segments.add(this);
    } else {
      segments.set(segments.size() - 1, joined);
    }
  }

  record InMemory(Bytes bytes) implements Segment {
    @Override
    public long length() {
      return bytes.length();
    }

    @Override
    public void writeTo(ByteSink sink) throws IOException {
      sink.write(bytes);
    }

    @Override
    public @Nullable Segment join(Segment next) {
      return next instanceof InMemory other
              && other.bytes.array() == bytes.array()
              && other.bytes.offset() == bytes.end()
          ? new InMemory(
              new Bytes(bytes.array(), bytes.offset(), bytes.length() + other.bytes.length()))
          : null;
    }
  }

  record InFile(ByteSource source, ByteRange range) implements Segment {
    @Override
    public long length() {
      return range.length();
    }

    @Override
    public void writeTo(ByteSink sink) throws IOException {
      sink.copy(source, range);
    }

    @Override
    public @Nullable Segment join(Segment next) {
      return next instanceof InFile other
              && other.source == source
              && other.range.offset() == range.end()
          ? new InFile(source, new ByteRange(range.offset(), range.length() + other.range.length()))
          : null;
    }
  }
}

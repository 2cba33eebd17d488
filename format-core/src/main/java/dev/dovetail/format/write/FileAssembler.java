package dev.dovetail.format.write;

import dev.dovetail.format.internal.thrift.FooterWriter;
import dev.dovetail.format.internal.thrift.PageIndexes;
import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.ByteRange;
import dev.dovetail.format.io.ByteSink;
import dev.dovetail.format.io.Bytes;
import dev.dovetail.format.meta.ChunkLocation;
import dev.dovetail.format.meta.ChunkMetadata;
import dev.dovetail.format.meta.Footer;
import dev.dovetail.format.meta.RowGroup;
import dev.dovetail.format.schema.Schema;
import dev.dovetail.format.write.FinishedChunk.Description;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Places finished chunks in a file, in order, and ends it with their indexes and the footer. */
public final class FileAssembler {
  private static final Bytes MAGIC = Bytes.of("PAR1".getBytes(StandardCharsets.US_ASCII));

  private record Group(long rowCount, List<RowGroup.SortingColumn> sortingColumns) {}

  private final ByteSink sink;
  private final Schema schema;
  private final List<Group> groups = new ArrayList<>();
  private final List<Description> chunks = new ArrayList<>();
  private long position;

  public FileAssembler(ByteSink sink, Schema schema) throws IOException {
    this.sink = sink;
    this.schema = schema;
    write(MAGIC);
  }

  /** The bytes written so far. */
  public long position() {
    return position;
  }

  public void addRowGroup(
      List<FinishedChunk> columns, long rowCount, List<RowGroup.SortingColumn> sortingColumns)
      throws IOException {
    if (columns.size() != schema.columns().size()) {
      throw new IllegalArgumentException("a row group needs one chunk for each column");
    }
    List<Segment> segments = new ArrayList<>();
    for (FinishedChunk chunk : columns) {
      chunk.segments.forEach(segment -> segment.appendTo(segments));
      chunks.add(chunk.description);
    }
    for (Segment segment : segments) {
      segment.writeTo(sink);
      position += segment.length();
    }
    groups.add(new Group(rowCount, sortingColumns));
  }

  /** Writes the end of the file, and has the sink make it durable. */
  public Footer finish(Map<String, @Nullable String> keyValues, String createdBy)
      throws IOException {
    List<ChunkMetadata> placed = writeIndexes();
    int columns = schema.columns().size();
    List<RowGroup> rowGroups = new ArrayList<>();
    for (Group group : groups) {
      int first = rowGroups.size() * columns;
      rowGroups.add(
          new RowGroup(
              group.rowCount, placed.subList(first, first + columns), group.sortingColumns));
    }
    Footer footer =
        new Footer(
            schema,
            rowGroups,
            keyValues,
            createdBy,
            Collections.nCopies(columns, Footer.ColumnOrder.TYPE_DEFINED));
    ByteBuilder tail = new ByteBuilder();
    FooterWriter.write(footer, tail);
    tail.addInt(tail.size());
    tail.add(MAGIC);
    write(tail.view());
    sink.finish();
    return footer;
  }

  /**
   * All bloom filters, column indexes and offset indexes, each kind together, as readers expect.
   */
  private List<ChunkMetadata> writeIndexes() throws IOException {
    List<@Nullable ByteRange> bloomFilters = new ArrayList<>();
    for (Description chunk : chunks) {
      bloomFilters.add(writeIfPresent(chunk.bloomFilter()));
    }
    List<@Nullable ByteRange> columnIndexes = new ArrayList<>();
    for (Description chunk : chunks) {
      columnIndexes.add(writeIfPresent(chunk.columnIndex()));
    }
    List<ChunkMetadata> placed = new ArrayList<>();
    ByteBuilder buffer = new ByteBuilder();
    long start = MAGIC.length();
    for (int i = 0; i < chunks.size(); i++) {
      Description chunk = chunks.get(i);
      ChunkMetadata metadata = chunk.metadata();
      long dataOffset = start + metadata.location().dataPageOffset();
      ByteRange offsetIndex = null;
      if (!chunk.pages().isEmpty()) {
        PageIndexes.writeOffsetIndex(chunk.pages(), dataOffset, buffer.clear());
        offsetIndex = write(buffer.view());
      }
      placed.add(
          metadata.at(
              new ChunkLocation(
                  new ByteRange(start, metadata.storedSize()),
                  dataOffset,
                  columnIndexes.get(i),
                  offsetIndex,
                  bloomFilters.get(i))));
      start += metadata.storedSize();
    }
    return placed;
  }

  private @Nullable ByteRange writeIfPresent(byte @Nullable [] bytes) throws IOException {
    return bytes == null ? null : write(Bytes.of(bytes));
  }

  private ByteRange write(Bytes bytes) throws IOException {
    sink.write(bytes);
    position += bytes.length();
    return new ByteRange(position - bytes.length(), bytes.length());
  }
}

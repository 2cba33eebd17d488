package dev.dovetail.verify.internal;

import dev.dovetail.format.io.SourceFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.SemanticVersion;
import org.apache.parquet.VersionParser;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.SeekableInputStream;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** A file whose footer parquet-java has read. It holds no open handle. */
final class StoredFile {
  private static final int LONGEST_DICTIONARY_HEADER = 100;
  private static final ParquetReadOptions OPTIONS =
      ParquetReadOptions.builder(new PlainParquetConfiguration())
          .withCodecFactory(new PageCodecs())
          .build();

  private final SourceInput input;
  private final ParquetMetadata footer;
  private final Layout layout;
  private final VersionParser.@Nullable ParsedVersion writer;

  /** Gives files with equal schemas and calendars one layout, so that identity can stand for it. */
  static final class Layouts {
    private final Map<List<Object>, Layout> known = new ConcurrentHashMap<>();

    private Layout of(FileMetaData footer) {
      Calendar calendar = Calendar.of(footer);
      return known.computeIfAbsent(
          List.of(footer.getSchema(), calendar), key -> new Layout(footer.getSchema(), calendar));
    }
  }

  StoredFile(SourceFile file, Layouts layouts) throws IOException {
    input = new SourceInput(file);
    try (SeekableInputStream stream = input.newStream()) {
      try {
        footer = ParquetFileReader.readFooter(input, OPTIONS, stream);
        layout = layouts.of(footer.getFileMetaData());
      } catch (IOException | RuntimeException e) {
        throw new UnreadableFileException(file.name(), e);
      }
    }
    if (footer.getFileMetaData().getEncryptionType() != FileMetaData.EncryptionType.UNENCRYPTED) {
      throw new UnreadableFileException(file.name(), new IOException("it is encrypted"));
    }
    writer = parseWriter(footer.getFileMetaData().getCreatedBy());
  }

  /** parquet-java takes null for a writer that it does not know. */
  private static VersionParser.@Nullable ParsedVersion parseWriter(@Nullable String createdBy) {
    try {
      return createdBy == null ? null : VersionParser.parse(createdBy);
    } catch (VersionParser.VersionParseException unknown) {
      return null;
    }
  }

  String name() {
    return input.file().name();
  }

  Layout layout() {
    return layout;
  }

  /** Those that have rows. */
  List<StoredRowGroup> rowGroups() {
    List<StoredRowGroup> groups = new ArrayList<>();
    long firstRow = 0;
    for (BlockMetaData block : footer.getBlocks()) {
      if (block.getRowCount() > 0) {
        groups.add(new StoredRowGroup(this, block, firstRow));
        firstRow += block.getRowCount();
      }
    }
    return groups;
  }

  /** Starts on one chunk. */
  ColumnReader read(BlockMetaData block, Leaf leaf) throws IOException {
    ColumnChunkMetaData chunk = block.getColumns().get(leaf.index());
    long start = chunk.getStartingPos();
    if (start < 0 || chunk.getTotalSize() < 0 || chunk.getTotalSize() > input.getLength() - start) {
      throw new IOException("the chunk lies outside the file");
    }
    long end = start + chunk.getTotalSize() + (mayUnderstateSize() ? LONGEST_DICTIONARY_HEADER : 0);
    ChunkBytes bytes = new ChunkBytes(input.file(), start, Math.min(end, input.getLength()));
    return new ColumnReaderImpl(
        schemaOf(leaf).getColumns().get(0),
        new ChunkPages(bytes, chunk),
        new PrimitiveConverter() {},
        writer);
  }

  /** parquet-mr before 1.2.9 left the dictionary page's header out of a chunk's size. */
  private boolean mayUnderstateSize() {
    return writer == null
        || (writer.application.equals("parquet-mr")
            && (!writer.hasSemanticVersion()
                || writer.getSemanticVersion().compareTo(new SemanticVersion(1, 2, 9)) < 0));
  }

  private static MessageType schemaOf(Leaf leaf) {
    List<Type> fields = leaf.fields();
    Type field = fields.get(fields.size() - 1);
    for (int i = fields.size() - 2; i >= 0; i--) {
      field = fields.get(i).asGroupType().withNewFields(field);
    }
    return new MessageType("column", field);
  }
}

package dev.dovetail.engine.inspect;

import dev.dovetail.engine.inspect.ProbeResult.Reach;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.io.DelegatingSeekableInputStream;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.SeekableInputStream;

/** Counts what parquet-java fetches for a filter, by watching the bytes that it asks for. */
final class ParquetJavaReads {
  private ParquetJavaReads() {}

  static ParquetReadOptions.Builder options(FilterPredicate filter) {
    return ParquetReadOptions.builder(new PlainParquetConfiguration())
        .withRecordFilter(FilterCompat.get(filter));
  }

  static Reach of(List<Path> files, ParquetReadOptions.Builder options) throws IOException {
    Reach sum = Reach.NONE;
    for (Path file : files) {
      sum = sum.plus(of(new Watched(Files.readAllBytes(file)), options.build()));
    }
    return sum;
  }

  private static Reach of(Watched file, ParquetReadOptions options) throws IOException {
    try (ParquetFileReader reader = ParquetFileReader.open(file, options)) {
      // Opening has read the footer, and the dictionaries and bloom filters that it prunes by.
      file.fetched.clear();
      long groups = 0;
      long pages = 0;
      long rows = 0;
      for (PageReadStore group; (group = reader.readNextFilteredRowGroup()) != null; groups++) {
        rows += group.getRowCount();
        for (ColumnDescriptor column : reader.getFileMetaData().getSchema().getColumns()) {
          for (PageReader chunk = group.getPageReader(column); chunk.readPage() != null; ) {
            pages++;
          }
        }
      }
      long bytes = 0;
      for (BlockMetaData block : reader.getRowGroups()) {
        int start = (int) block.getStartingPos();
        bytes += file.fetched.get(start, start + (int) block.getCompressedSize()).cardinality();
      }
      return new Reach(Math.min(1, groups), groups, pages, rows, bytes);
    }
  }

  private static final class Watched implements InputFile {
    private final byte[] content;
    private final BitSet fetched = new BitSet();
    private int position;

    Watched(byte[] content) {
      this.content = content;
    }

    @Override
    public long getLength() {
      return content.length;
    }

    @Override
    public SeekableInputStream newStream() {
      InputStream bytes =
          new InputStream() {
            @Override
            public int read() {
              fetched.set(position);
              return position < content.length ? content[position++] & 0xFF : -1;
            }

            @Override
            public int read(byte[] into, int at, int most) {
              int count = Math.min(most, content.length - position);
              System.arraycopy(content, position, into, at, count);
              fetched.set(position, position + count);
              position += count;
              return count == 0 && most > 0 ? -1 : count;
            }
          };
      return new DelegatingSeekableInputStream(bytes) {
        @Override
        public long getPos() {
          return position;
        }

        @Override
        public void seek(long to) {
          position = (int) to;
        }
      };
    }
  }
}

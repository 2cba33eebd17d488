package dev.dovetail.format.read;

import dev.dovetail.format.InvalidParquetException;
import dev.dovetail.format.Limits;
import dev.dovetail.format.UnsupportedParquetException;
import dev.dovetail.format.internal.thrift.FooterReader;
import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.ByteRange;
import dev.dovetail.format.io.Bytes;
import dev.dovetail.format.io.CachedSource;
import dev.dovetail.format.io.LittleEndian;
import dev.dovetail.format.io.SourceFile;
import dev.dovetail.format.meta.Footer;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.LegacyLists;
import dev.dovetail.format.schema.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** An input whose footer has been read. It holds no open handle. */
public final class ParquetFile {
  private static final int MAGIC = 0x31524150;
  private static final int ENCRYPTED_MAGIC = 0x45524150;
  private static final int TAIL_BYTES = 8;

  private final SourceFile file;
  private final CachedSource source;
  private final Footer footer;
  private final long footerOffset;
  private final WriterTrust trust;
  private final long[] firstRows;

  private ParquetFile(SourceFile file, CachedSource source, Footer footer, long footerOffset) {
    this.file = file;
    this.source = source;
    this.footer = footer;
    this.footerOffset = footerOffset;
    this.trust = WriterTrust.of(footer.createdBy());
    this.firstRows = new long[footer.rowGroups().size()];
    for (int i = 1; i < firstRows.length; i++) {
      firstRows[i] = firstRows[i - 1] + footer.rowGroups().get(i - 1).rowCount();
    }
  }

  /** Reads the footer and nothing else. */
  public static ParquetFile open(SourceFile file) throws IOException {
    return open(file, false);
  }

  /** Reads the whole file into memory, in one request. */
  public static ParquetFile load(SourceFile file) throws IOException {
    return open(file, true);
  }

  private static ParquetFile open(SourceFile file, boolean whole) throws IOException {
    try (CachedSource source = new CachedSource(file)) {
      if (whole) {
        source.prefetch(List.of(new ByteRange(0, file.length())));
      }
      ByteBuilder scratch = new ByteBuilder();
      int length = footerLength(file, source, scratch);
      long offset = file.length() - TAIL_BYTES - length;
      return new ParquetFile(
          file, source, FooterReader.read(source.read(offset, length, scratch), offset), offset);
    } catch (InvalidParquetException e) {
      throw e.in(file.name());
    } catch (UnsupportedParquetException e) {
      throw e.in(file.name());
    }
  }

  private static int footerLength(SourceFile file, CachedSource source, ByteBuilder scratch)
      throws IOException {
    long room = file.length() - TAIL_BYTES - 4;
    Bytes tail = room <= 0 ? null : source.read(file.length() - TAIL_BYTES, TAIL_BYTES, scratch);
    int magic = tail == null ? 0 : LittleEndian.getInt(tail.array(), tail.offset() + 4);
    if (magic == ENCRYPTED_MAGIC) {
      throw FooterReader.encrypted();
    }
    if (tail == null || magic != MAGIC) {
      throw new InvalidParquetException(
          "it does not end as Parquet does: it is cut off, still being written, or of another format");
    }
    int length = LittleEndian.getInt(tail.array(), tail.offset());
    if (length <= 0 || length > room) {
      throw new InvalidParquetException(
          "the footer's length is damaged, or the start of the file is missing");
    }
    if (length > Limits.FOOTER_BYTES) {
      throw new UnsupportedParquetException(
          "its footer exceeds the limit of " + (Limits.FOOTER_BYTES >> 20) + " MiB");
    }
    return length;
  }

  /** The file as if all its lists had three levels; this very one if they have. */
  public ParquetFile withListsSpelledOut() {
    if (footer.schema().columns().stream().noneMatch(Column::isRepeated)) {
      return this;
    }
    Schema schema = LegacyLists.spelledOut(footer.schema());
    return schema.equals(footer.schema())
        ? this
        : new ParquetFile(
            file,
            source,
            new Footer(
                schema,
                footer.rowGroups(),
                footer.keyValues(),
                footer.createdBy(),
                footer.columnOrders()),
            footerOffset);
  }

  public SourceFile file() {
    return file;
  }

  public Footer footer() {
    return footer;
  }

  public WriterTrust trust() {
    return trust;
  }

  /** The bytes of this file that are held in memory. */
  public long loadedBytes() {
    return source.cachedBytes();
  }

  long footerOffset() {
    return footerOffset;
  }

  /**
   * Starts on a row group, with a handle of its own.
   *
   * @param nanFreeColumns positions of columns that are known from elsewhere to hold no NaN
   */
  public InputRowGroup rowGroup(int index, Set<Integer> nanFreeColumns) {
    return new InputRowGroup(
        this, footer.rowGroups().get(index), firstRows[index], source.fork(), nanFreeColumns);
  }

  /** A column's dictionary pages, decompressed, for the row groups that have one. */
  public List<byte[]> dictionaryPages(int column) throws IOException {
    List<byte[]> pages = new ArrayList<>();
    try (PageReader reader = new PageReader()) {
      for (int i = 0; i < footer.rowGroups().size(); i++) {
        try (InputRowGroup group = rowGroup(i, Set.of())) {
          InputChunk chunk = group.chunk(column, reader, false);
          StoredPage page = chunk.dictionaryPage();
          if (page != null) {
            pages.add(reader.open(chunk, page).body().copy());
          }
        }
      }
    }
    return pages;
  }
}

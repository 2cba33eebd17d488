package dev.dovetail.format.read;

import dev.dovetail.format.InvalidParquetException;
import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.CachedSource;
import dev.dovetail.format.meta.ChunkMetadata;
import dev.dovetail.format.meta.PageHeader;
import dev.dovetail.format.meta.PageType;
import dev.dovetail.format.meta.SizeStatistics;
import dev.dovetail.format.meta.Statistics;
import dev.dovetail.format.schema.Column;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One column of an input row group: its pages, and what is known to be true of them. */
public final class InputChunk {
  private final InputRowGroup group;
  private final Column column;
  private final ChunkMetadata metadata;
  private final Statistics statistics;
  private @Nullable StoredPage dictionaryPage;
  private List<StoredPage> pages = List.of();
  private @Nullable ChunkLayout layout;
  private volatile int @Nullable [] rowStarts;

  /** From the footer alone. */
  InputChunk(InputRowGroup group, int columnIndex) {
    this.group = group;
    this.column = group.file().footer().schema().columns().get(columnIndex);
    this.metadata = group.metadata().chunks().get(columnIndex);
    this.statistics =
        believe(metadata.statistics(), metadata.valueCount(), metadata.deprecatedBounds());
  }

  InputChunk(InputRowGroup group, int columnIndex, PageReader reader, boolean checkDictionary)
      throws IOException {
    this(group, columnIndex);
    List<StoredPage> walked;
    try {
      walked = new PageWalker(group, column).walk(reader.scratch());
    } catch (InvalidParquetException e) {
      throw named(e);
    }
    if (!walked.isEmpty() && walked.get(0).header().type() == PageType.DICTIONARY_PAGE) {
      dictionaryPage = walked.remove(0);
    }
    List<StoredPage> data = new IndexReader(this, reader.scratch()).annotate(walked);
    data.removeIf(page -> page.header().valueCount() == 0);
    pages = Collections.unmodifiableList(data);
    layout = ChunkLayout.ofPages(pages, column, file().trust());
    if (dictionaryPage == null && layout.dictionaryValues() > 0) {
      layout = layout.withPageFault("it has dictionary-encoded pages but no dictionary");
    } else if (checkDictionary && reader.repeatsEntries(this)) {
      layout = layout().withChunkFault("its dictionary repeats an entry, which Arrow refuses");
    }
  }

  Statistics believe(Statistics claim, long valueCount, boolean deprecated) {
    Statistics known =
        file()
            .trust()
            .believe(
                claim,
                valueCount,
                column,
                file().footer().columnOrders().get(column.index()),
                deprecated);
    return known.nanCount() < 0 && group.isNanFree(column.index())
        ? new Statistics(known.boundsKnown(), known.bounds(), known.nullCount(), 0)
        : known;
  }

  public ParquetFile file() {
    return group.file();
  }

  public Column column() {
    return column;
  }

  public long rowCount() {
    return group.metadata().rowCount();
  }

  /** The footer's claims, which may be false. */
  public ChunkMetadata metadata() {
    return metadata;
  }

  /** The part of the footer's statistics that can be believed. */
  public Statistics statistics() {
    return statistics;
  }

  public ChunkLayout layout() {
    if (layout == null) {
      layout = ChunkLayout.ofFooter(metadata, column, file().trust());
    }
    return layout;
  }

  /**
   * About the bytes of a chunk of byte arrays once decoded; for other types, the number of values.
   */
  public long decodedSize() {
    SizeStatistics sizes = metadata.extras().sizes();
    long bytes = 0;
    if (column.width() == 0 && sizes != null && sizes.unencodedBytes() >= 0) {
      bytes = sizes.unencodedBytes();
    } else if (column.width() == 0) {
      PageHeader entries = dictionaryPage == null ? null : dictionaryPage.header();
      long perId =
          entries == null ? 0 : entries.uncompressedSize() / Math.max(1, entries.valueCount());
      bytes = metadata.uncompressedSize() + layout().dictionaryValues() * perId;
    }
    return Math.max(bytes, metadata.valueCount());
  }

  public @Nullable StoredPage dictionaryPage() {
    return dictionaryPage;
  }

  /** The data pages, without any that hold no values. */
  public List<StoredPage> pages() {
    return pages;
  }

  /** The decompressed size of the largest page, the dictionary's included. */
  public int largestPage() {
    int most = dictionaryPage == null ? 0 : dictionaryPage.header().uncompressedSize();
    for (StoredPage page : pages) {
      most = Math.max(most, page.header().uncompressedSize());
    }
    return most;
  }

  public CachedSource source() {
    return group.source();
  }

  /** The chunk's bloom filter with its header, or null if it has none that can be carried. */
  public byte @Nullable [] bloomFilter() throws IOException {
    return new IndexReader(this, new ByteBuilder()).bloomFilter();
  }

  /** How many rows start in each page. Where no index says, the levels are decoded, once. */
  int[] rowStarts(PageReader reader) throws IOException {
    int[] starts = rowStarts;
    if (starts == null) {
      starts = new int[pages.size()];
      for (int i = 0; i < starts.length; i++) {
        StoredPage page = pages.get(i);
        starts[i] =
            page.rowCount() != StoredPage.UNKNOWN_ROWS
                ? page.rowCount()
                : reader.countRowStarts(this, page);
      }
      rowStarts = starts;
    }
    return starts;
  }

  /** The fault of pages that hold more or fewer rows than the row group. */
  public InvalidParquetException lacksRows() {
    return named(
        new InvalidParquetException(
            "its pages do not hold the " + rowCount() + " rows that the footer says"));
  }

  /** A fault, with this chunk's file and column named. */
  public InvalidParquetException named(InvalidParquetException fault) {
    return fault.in(file().file().name() + ": column '" + column + "'");
  }
}

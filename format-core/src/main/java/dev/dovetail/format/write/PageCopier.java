package dev.dovetail.format.write;

import dev.dovetail.format.InvalidParquetException;
import dev.dovetail.format.internal.encoding.DictionaryIds;
import dev.dovetail.format.meta.Encoding;
import dev.dovetail.format.meta.PageHeader;
import dev.dovetail.format.meta.Statistics;
import dev.dovetail.format.read.InputChunk;
import dev.dovetail.format.read.PageContent;
import dev.dovetail.format.read.StoredPage;
import dev.dovetail.format.spi.ChunkPlan;
import dev.dovetail.format.values.Batch;
import dev.dovetail.format.values.IntArrays;
import dev.dovetail.format.values.Values;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Takes an input's pages into a chunk without encoding their values again. Whether the chunk may
 * have such a page at that point is for {@link ChunkWriter} to know.
 */
final class PageCopier {
  /**
   * What a page is known to hold.
   *
   * @param rows that start in it, or {@link StoredPage#UNKNOWN_ROWS}
   */
  private record Facts(PageHeader header, Statistics statistics, int rows, boolean startsRow) {}

  private final ChunkPlan plan;
  private final Workspace work;
  private final Encoding idEncoding;
  private final ChunkPages pages;
  private final ChunkStatistics statistics;
  private final ChunkBloomFilter bloomFilter;

  PageCopier(
      ChunkPlan plan,
      Workspace work,
      Encoding idEncoding,
      ChunkPages pages,
      ChunkStatistics statistics,
      ChunkBloomFilter bloomFilter) {
    this.plan = plan;
    this.work = work;
    this.idEncoding = idEncoding;
    this.pages = pages;
    this.statistics = statistics;
    this.bloomFilter = bloomFilter;
  }

  void copyDictionary(InputChunk chunk, StoredPage page) throws IOException {
    if (bloomFilter.needsValues()) {
      bloomFilter.addDictionary(work.reader.dictionary(chunk).entries(), false);
    }
    pages.setDictionary(
        plan.mustRecompress(chunk)
            ? work.framer.compress(
                plan.format().compression(), page.header(), work.reader.open(chunk, page).body())
            : work.framer.copy(chunk, page, page.header()));
  }

  /** Adds a page, recompressed if the plan says so, and returns its rows if they are known. */
  int copy(InputChunk chunk, StoredPage page) throws IOException {
    PageHeader header =
        page.usesDictionary() ? page.header().withEncoding(idEncoding) : page.header();
    boolean recompress = plan.mustRecompress(chunk);
    boolean hashes = bloomFilter.needsValues() && !page.usesDictionary();
    boolean decodes = hashes || mustDecode(page, recompress && !page.isHuge());
    PageContent content = recompress || decodes ? work.reader.open(chunk, page) : null;
    Facts facts =
        content != null && decodes
            ? measure(header, work.reader.decode(chunk, page, content), hashes)
            : stated(header, page);
    if (content != null && recompress) {
      pages.compress(facts.header, content.body(), record(facts));
    } else {
      pages.add(work.framer.copy(chunk, page, facts.header), record(facts));
    }
    return facts.rows;
  }

  private boolean mustDecode(StoredPage page, boolean isCheap) {
    return (page.header().levels() instanceof PageHeader.V2 v2
            && (v2.nullCount() < 0 || v2.nullCount() > page.header().valueCount()))
        || (!statistics.isComplete(page) && (isCheap || statistics.mustMeasure()));
  }

  private static Facts stated(PageHeader header, StoredPage page) {
    int rows = page.rowCount();
    return new Facts(header, page.statistics(), rows, rows != StoredPage.UNKNOWN_ROWS);
  }

  private Facts measure(PageHeader header, Batch batch, boolean hashes) {
    Statistics measured = work.measurer.measure(plan.column(), batch);
    int rows = batch.rowsIn(0, batch.levelCount());
    if (hashes) {
      bloomFilter.addValues(batch.values());
    }
    return new Facts(
        withCounts(header, (int) measured.nullCount(), rows), measured, rows, batch.startsRow(0));
  }

  private static PageHeader withCounts(PageHeader header, int nulls, int rows) {
    return header.levels() instanceof PageHeader.V2 v2
        ? header.withLevels(v2.withCounts(nulls, rows))
        : header;
  }

  /** Records a page's statistics, and returns its rows as an offset index may give them. */
  private int record(Facts facts) {
    statistics.addPage(facts.statistics);
    return facts.startsRow ? facts.rows : StoredPage.UNKNOWN_ROWS;
  }

  /** Adds a page of ids, whose statistics and rows are known, with other ids. */
  void remap(InputChunk chunk, StoredPage page, ChunkDictionary.Mapping mapping)
      throws IOException {
    PageContent content = work.reader.open(chunk, page);
    int count = work.reader.countValues(chunk, page, content);
    work.body.clear().add(content.levels());
    try {
      DictionaryIds.remap(content.values(), count, mapping.ids(), mapping.idLimit(), work.body);
    } catch (InvalidParquetException e) {
      throw chunk.named(e);
    }
    PageHeader header = page.header().withEncoding(idEncoding);
    header = withCounts(header, header.valueCount() - count, page.rowCount());
    pages.compress(header, work.body.view(), record(stated(header, page)));
  }

  /** A plain page that is ready to be added. */
  final class Spliced {
    private final FramedPage page;
    private final Facts facts;

    private Spliced(FramedPage page, Facts facts) {
      this.page = page;
      this.facts = facts;
    }

    /** Returns its rows, if they are known. */
    int add() throws IOException {
      pages.add(page, record(facts));
      return facts.rows;
    }
  }

  /**
   * Makes a plain page of a page's levels and its chunk's dictionary, as that is compressed. The
   * dictionary is still decoded: damage could point into the levels, and then pass for values.
   *
   * @return null unless the page's ids name each entry once, in order
   */
  @Nullable Spliced splice(InputChunk chunk, StoredPage page, StoredPage dictionary)
      throws IOException {
    int count = dictionary.header().valueCount();
    if (count == 0 || count > page.header().valueCount()) {
      return null;
    }
    PageContent content = work.reader.open(chunk, page);
    if (work.reader.countValues(chunk, page, content) != count) {
      return null;
    }
    Batch batch = work.reader.decode(chunk, page, content);
    Values entries = work.reader.dictionary(chunk).entries();
    if (!IntArrays.countsUp(batch.ids(), count)
        || entries.plain().length() != dictionary.header().uncompressedSize()) {
      return null;
    }
    Facts facts = measure(page.header().withEncoding(Encoding.PLAIN), batch, false);
    FramedPage framed = work.framer.splice(facts.header, content.levels(), chunk, dictionary);
    if (framed != null && bloomFilter.needsValues()) {
      bloomFilter.addValues(entries);
    }
    return framed == null ? null : new Spliced(framed, facts);
  }
}

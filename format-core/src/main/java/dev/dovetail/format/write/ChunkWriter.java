package dev.dovetail.format.write;

import dev.dovetail.format.InvalidParquetException;
import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.meta.PageHeader;
import dev.dovetail.format.read.InputChunk;
import dev.dovetail.format.read.PageReader;
import dev.dovetail.format.read.StoredPage;
import dev.dovetail.format.spi.ChunkPlan;
import dev.dovetail.format.spi.FileRewriter;
import dev.dovetail.format.spi.Piece;
import dev.dovetail.format.values.Batch;
import dev.dovetail.format.values.Dictionary;
import dev.dovetail.format.values.Values;
import java.io.IOException;
import java.util.List;
import java.util.function.LongPredicate;

/**
 * Builds one output chunk from whatever mix of copied pages, remapped pages and decoded values the
 * tiers give it. Whatever they do, the chunk is an optional dictionary page, then pages of ids,
 * then other pages, with true statistics and indexes. Spark misreads ids after a plain page,
 * silently.
 */
public final class ChunkWriter {
  private final ChunkPlan plan;
  private final Workspace work;
  private final LongPredicate isWanted;
  private final PageStyle style;
  private final ChunkPages pages;
  private final ChunkDictionary dictionary;
  private final ChunkStatistics statistics;
  private final ChunkBloomFilter bloomFilter;
  private final PageCopier copier;
  private final PageBuffer pending;
  private int pieceIndex;
  private long rowsOfPiece;
  private boolean rowsOfPieceKnown;
  private boolean dictionaryCopied;
  private boolean abandoned;

  /**
   * Starts a chunk.
   *
   * @param isWanted is asked before each page, with the bytes so far, whether to go on
   */
  public ChunkWriter(ChunkPlan plan, Workspace work, LongPredicate isWanted) throws IOException {
    this.isWanted = isWanted;
    this.plan = plan;
    this.work = work;
    this.style = PageStyle.of(plan);
    this.pages = new ChunkPages(plan, work);
    this.statistics = new ChunkStatistics(plan);
    this.bloomFilter = new ChunkBloomFilter(plan);
    this.copier = new PageCopier(plan, work, style.idEncoding(), pages, statistics, bloomFilter);
    this.pending = new PageBuffer(plan.column(), plan.format().limits(), work.pending);
    this.dictionary =
        new ChunkDictionary(
            plan,
            work.dictionary,
            work.usedEntries,
            pending.holdsValuesBesideIds() && !statistics.showsFewValues(plan));
  }

  public ChunkPlan plan() {
    return plan;
  }

  public PageReader reader() {
    return work.reader;
  }

  /** The piece being written, and those after it. */
  public List<Piece> remainingPieces() {
    return plan.pieces().subList(pieceIndex, plan.pieces().size());
  }

  /** Whether values can still be dictionary-encoded. The first plain page ends that. */
  public boolean isDictionaryOpen() {
    return dictionary.isOpen();
  }

  /** Adds decoded levels and values of the plan's column, and cuts them into full pages. */
  public void write(Batch batch) throws IOException {
    int value = 0;
    for (int level = 0; level < batch.levelCount() && !isAbandoned(); ) {
      if (pending.isFull() && batch.startsRow(level)) {
        flush();
      }
      PageBuffer.Span span = pending.fit(batch, level, value);
      if (!dictionary.keepsWaitingFor(batch.dictionary())) {
        catchUp();
        if (dictionary.isOpen() && !addIds(batch, span)) {
          closeDictionary();
        }
      }
      if (!dictionary.isOpen() || pending.holdsValuesBesideIds()) {
        pending.addValues(batch, span);
      }
      pending.addLevels(batch, span);
      rowsOfPiece += span.rows();
      level = span.levelEnd();
      value = span.valueEnd();
    }
  }

  /** Gives ids to the values that were held back while a dictionary was in doubt. */
  private void catchUp() {
    Values values = pending.values();
    if (dictionary.stopWaiting()
        && !dictionary.intern(values, 0, values.size(), pending.reserveIds(values.size()), 0)) {
      closeDictionary();
    }
  }

  private boolean addIds(Batch batch, PageBuffer.Span span) {
    int[] ids = pending.reserveIds(pending.valueCount() + span.valueEnd() - span.value());
    int at = pending.valueCount();
    Dictionary source = batch.dictionary();
    if (source == null) {
      return span.bytes() < ByteBuilder.HUGE
          && dictionary.intern(batch.values(), span.value(), span.valueEnd(), ids, at);
    }
    if (!dictionary.takesWholeDictionaryOf(plan.pieces().get(pieceIndex))) {
      return dictionary.internUsed(source, batch.ids(), span.value(), span.valueEnd(), ids, at);
    }
    ChunkDictionary.Mapping mapping = dictionary.merge(source);
    if (mapping != null) {
      mapping.apply(batch.ids(), span.value(), span.valueEnd(), ids, at);
    }
    return mapping != null;
  }

  /**
   * Starts the chunk with the current slice's dictionary page, so that all its pages can be copied.
   */
  public void copyDictionary() throws IOException {
    InputChunk chunk = copyableChunk();
    StoredPage page = chunk.dictionaryPage();
    if (plan.pieces().size() > 1
        || chunk.layout().chunkFault() != null
        || !pages.isEmpty()
        || !pending.isEmpty()) {
      throw new IllegalStateException("only a chunk that is copied whole can keep its dictionary");
    }
    dictionary.close();
    if (page != null && chunk.layout().dictionaryValues() > 0) {
      dictionaryCopied = true;
      copier.copyDictionary(chunk, page);
    }
  }

  /**
   * Adds a page of the current slice as it is, recompressed if the plan says so. A page of ids
   * needs {@link #copyDictionary} before it.
   */
  public void copyPage(StoredPage page) throws IOException {
    if (page.usesDictionary() && !dictionaryCopied) {
      throw new IllegalStateException("ids can only be copied together with their dictionary");
    }
    if (isAbandoned()) {
      return;
    }
    flush();
    if (!page.usesDictionary()) {
      dictionaryCopied = false;
      closeDictionary();
    }
    countRows(copier.copy(copyableChunk(), page));
  }

  private void countRows(int rows) {
    rowsOfPiece += rows;
    rowsOfPieceKnown &= rows != StoredPage.UNKNOWN_ROWS;
  }

  /**
   * Adds a page of ids of the current slice, merging the slice's dictionary into the chunk's.
   * Levels and runs stay as they are, and if no id changes, the page is only copied.
   *
   * @return false, with nothing written, if the page has to be decoded instead: the dictionary is
   *     closed, full or in doubt, or the page's statistics have yet to be found
   */
  public boolean remapPage(StoredPage page) throws IOException {
    if (isAbandoned()) {
      return true;
    }
    InputChunk chunk = copyableChunk();
    if (!dictionary.isOpen()
        || !statistics.isComplete(page)
        || !dictionary.takesWholeDictionaryOf(plan.pieces().get(pieceIndex))
        || dictionary.keepsWaitingFor(work.reader.dictionary(chunk))) {
      return false;
    }
    catchUp();
    if (!dictionary.isOpen()) {
      return false;
    }
    ChunkDictionary.Mapping mapping = dictionary.merge(work.reader.dictionary(chunk));
    if (mapping == null) {
      closeDictionary();
      return false;
    }
    dictionary.markUsed();
    flush();
    if (mapping.isIdentity()) {
      countRows(copier.copy(chunk, page));
    } else {
      copier.remap(chunk, page, mapping);
      countRows(page.rowCount());
    }
    return true;
  }

  /**
   * Adds a page of ids of the current slice as a plain page, if its values are just the entries of
   * the slice's dictionary. Writers that always start with a dictionary store distinct values so.
   * The entries are not compressed again.
   *
   * @return false, with nothing written, if they are not, or need another codec, or if the chunk's
   *     own dictionary is still open
   */
  public boolean spliceDictionary(StoredPage page) throws IOException {
    InputChunk chunk = copyableChunk();
    StoredPage entries = chunk.dictionaryPage();
    if (dictionary.isOpen()
        || entries == null
        || !page.usesDictionary()
        || plan.mustRecompress(chunk)
        || isAbandoned()) {
      return false;
    }
    PageCopier.Spliced spliced = copier.splice(chunk, page, entries);
    if (spliced != null) {
      flush();
      dictionaryCopied = false;
      countRows(spliced.add());
    }
    return spliced != null;
  }

  private InputChunk copyableChunk() {
    Piece piece = plan.pieces().get(pieceIndex);
    if (!(piece instanceof Piece.Slice slice) || plan.whyDecode(piece) != null) {
      throw new IllegalStateException("the piece has to be decoded: " + plan.whyDecode(piece));
    }
    return slice.chunk();
  }

  private void closeDictionary() {
    if (dictionary.isOpen()) {
      pending.expandIds(dictionary.entries());
      dictionary.close();
    }
  }

  private void flush() throws IOException {
    if (pending.isEmpty()) {
      return;
    }
    if (dictionary.isHopelessFor(pending.values(), work.distinct)) {
      closeDictionary();
    }
    catchUp();
    if (dictionary.isOpen() && pending.valueCount() > 0) {
      if (dictionary.pays()) {
        dictionary.markUsed();
      } else {
        closeDictionary();
      }
    }
    Dictionary entries = dictionary.isOpen() ? new Dictionary(dictionary.entries(), 0) : null;
    statistics.addPage(
        work.measurer.measure(
            plan.column(), pending.contents(pending.holdsValuesBesideIds() ? null : entries)));
    Batch page = pending.contents(entries);
    if (!dictionary.isOpen() && bloomFilter.needsValues()) {
      bloomFilter.addValues(page.values());
    }
    PageHeader header =
        style.encode(plan.column(), page, pending.rowCount(), work.encoder, work.body.clear());
    int rows = page.startsRow(0) ? pending.rowCount() : StoredPage.UNKNOWN_ROWS;
    pending.clear();
    pages.compress(header, work.body.view(), rows);
    work.body.release();
  }

  /** Has a rewriter write the plan's next piece, and checks that it wrote that many rows. */
  public void writeNextPiece(FileRewriter rewriter) throws IOException {
    Piece piece = plan.pieces().get(pieceIndex);
    rowsOfPiece = 0;
    rowsOfPieceKnown = true;
    long levelsBefore = pages.levelCount() + pending.levelCount();
    rewriter.rewrite(piece, this);
    long levels = pages.levelCount() + pending.levelCount() - levelsBefore;
    Piece.Slice slice = piece.levelSource();
    boolean counted =
        rowsOfPieceKnown
            ? rowsOfPiece == piece.rowCount()
            : slice != null
                && slice.isWholeChunk()
                && levels == slice.chunk().metadata().valueCount();
    if (!counted && !abandoned) {
      InvalidParquetException fault =
          new InvalidParquetException(
              "the "
                  + rewriter.name()
                  + " tier did not find the "
                  + piece.rowCount()
                  + " rows that the footer says");
      throw slice == null ? fault : slice.chunk().named(fault);
    }
    pieceIndex++;
  }

  /** Whether the chunk is no longer wanted. It then takes nothing more, and cannot be finished. */
  public boolean isAbandoned() {
    abandoned = abandoned || !isWanted.test(pages.storedSize());
    return abandoned;
  }

  /** Ends the chunk, after its last piece. */
  public FinishedChunk finish() throws IOException {
    if (abandoned || pieceIndex != plan.pieces().size()) {
      throw new IllegalStateException("pieces are left to write");
    }
    if (pages.isEmpty() && pending.valueCount() == 0) {
      closeDictionary();
    }
    flush();
    if (pages.lacksDictionary()) {
      Values entries = dictionary.entries();
      if (bloomFilter.needsValues()) {
        bloomFilter.addDictionary(entries, true);
      }
      pages.setDictionary(
          work.framer.compress(
              plan.format().compression(),
              style.dictionaryHeader(entries.size()),
              entries.plain()));
    }

    return pages.finish(plan.column(), statistics, bloomFilter.finish());
  }
}

package dev.dovetail.format.read;

import dev.dovetail.format.InvalidParquetException;
import dev.dovetail.format.internal.codec.Codecs;
import dev.dovetail.format.internal.encoding.DictionaryBuilder;
import dev.dovetail.format.internal.encoding.DictionaryIds;
import dev.dovetail.format.internal.encoding.ValueDecoder;
import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.Bytes;
import dev.dovetail.format.meta.Codec;
import dev.dovetail.format.meta.Encoding;
import dev.dovetail.format.meta.PageHeader;
import dev.dovetail.format.meta.PageType;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.values.Batch;
import dev.dovetail.format.values.Dictionary;
import dev.dovetail.format.values.Values;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Reads, checks, decompresses and decodes pages, for one thread. What it returns lives in its own
 * buffers, and is valid until the next call of the same method. Errors name the file and column.
 */
public final class PageReader implements AutoCloseable {
  private final Codecs codecs = new Codecs();
  private final ByteBuilder stored = new ByteBuilder();
  private final ByteBuilder body = new ByteBuilder();
  private final ByteBuilder dictionaryBody = new ByteBuilder();
  private final ValueDecoder valueDecoder = new ValueDecoder();
  private final Batch batch = new Batch();
  private final Values entries = new Values();
  private boolean hasHugeBuffers;
  private @Nullable InputChunk dictionaryOwner;
  private Dictionary dictionary = new Dictionary(entries, 0);

  ByteBuilder scratch() {
    return stored;
  }

  /** Fails if the page has a CRC that its stored bytes do not give. */
  public Bytes storedBody(InputChunk chunk, StoredPage page) throws IOException {
    Bytes bytes = chunk.source().read(page.bodyOffset(), page.header().storedSize(), stored);
    Integer crc = page.header().crc();
    if (crc != null && crc != bytes.crc32()) {
      throw chunk.named(
          new InvalidParquetException(
              "the page at byte " + page.offset() + " is damaged: its checksum does not match"));
    }
    return bytes;
  }

  public PageContent open(InputChunk chunk, StoredPage page) throws IOException {
    hasHugeBuffers |= page.isHuge();
    PageHeader header = page.header();
    if (header.type() == PageType.DICTIONARY_PAGE) {
      Bytes all = decompress(chunk, page, dictionaryBody);
      return new PageContent(all, all.slice(0, 0), all.slice(0, 0), all);
    }
    Bytes all = decompress(chunk, page, body);
    try {
      return LevelDecoder.split(all, header, chunk.column());
    } catch (InvalidParquetException e) {
      throw chunk.named(e);
    }
  }

  private Bytes decompress(InputChunk chunk, StoredPage page, ByteBuilder into) throws IOException {
    Bytes bytes = storedBody(chunk, page);
    Codec codec = chunk.metadata().codec();
    int levelBytes = 0;
    if (page.header().levels() instanceof PageHeader.V2 v2) {
      levelBytes = v2.levelBytes();
      codec = v2.valuesCompressed() ? codec : Codec.UNCOMPRESSED;
    }
    into.clear().add(bytes.slice(0, levelBytes));
    try {
      codecs.decompress(
          codec, bytes.skip(levelBytes), page.header().uncompressedSize() - levelBytes, into);
    } catch (InvalidParquetException e) {
      throw chunk.named(e);
    }
    stored.release();
    return into.view();
  }

  /**
   * The chunk's dictionary, empty if it has none. It is valid until another chunk's is asked for.
   */
  public Dictionary dictionary(InputChunk chunk) throws IOException {
    if (dictionaryOwner != chunk) {
      dictionaryOwner = null;
      entries.reset(chunk.column().width());
      StoredPage page = chunk.dictionaryPage();
      if (page != null) {
        Bytes plain = open(chunk, page).values();
        try {
          valueDecoder.decode(
              Encoding.PLAIN, chunk.column().type(), plain, page.header().valueCount(), entries);
        } catch (InvalidParquetException e) {
          throw chunk.named(e);
        }
      }
      dictionaryBody.release();
      dictionary = new Dictionary(entries, chunk.layout().dictionaryValues());
      dictionaryOwner = chunk;
    }
    return dictionary;
  }

  /** Whether a chunk's dictionary holds an entry twice, which Arrow's dictionary reader refuses. */
  boolean repeatsEntries(InputChunk chunk) throws IOException {
    if (chunk.dictionaryPage() == null || chunk.file().trust().writesDistinctDictionaries()) {
      return false;
    }
    Values all = dictionary(chunk).entries();
    DictionaryBuilder distinct = new DictionaryBuilder();
    distinct.reset(all.width());
    distinct.intern(all, 0, all.size(), new int[all.size()], 0);
    return distinct.entries().size() < all.size();
  }

  /** Decodes an open data page. A dictionary-encoded one gives ids, each of them checked. */
  public Batch decode(InputChunk chunk, StoredPage page, PageContent content) throws IOException {
    Column column = chunk.column();
    Dictionary known = page.usesDictionary() ? dictionary(chunk) : null;
    try {
      LevelDecoder.decode(content, page.header(), column, batch.reset(column));
      boolean isFirst = page.offset() == chunk.pages().get(0).offset();
      if (isFirst) {
        valueDecoder.startChunk();
      }
      boolean mustStartRow = isFirst || page.rowCount() != StoredPage.UNKNOWN_ROWS;
      if (mustStartRow && !batch.startsRow(0)) {
        throw new InvalidParquetException("a page that should start with a row starts inside one");
      }
      int count = batch.valueCount();
      if (known == null) {
        valueDecoder.decode(
            page.header().encoding(), column.type(), content.values(), count, batch.values());
      } else {
        batch.setDictionary(known);
        DictionaryIds.decode(
            content.values(), count, known.entries().size(), batch.reserveIds(count));
      }
    } catch (InvalidParquetException e) {
      throw chunk.named(e);
    }
    body.release();
    return batch;
  }

  /** The number of an open page's values that are not null. It may overwrite the last batch. */
  public int countValues(InputChunk chunk, StoredPage page, PageContent content)
      throws IOException {
    try {
      return LevelDecoder.countValues(
          content, page.header(), chunk.column(), batch.reset(chunk.column()));
    } catch (InvalidParquetException e) {
      throw chunk.named(e);
    }
  }

  int countRowStarts(InputChunk chunk, StoredPage page) throws IOException {
    return decode(chunk, page, open(chunk, page)).rowsIn(0, page.header().valueCount());
  }

  /** Whether a page has grown the buffers so far that this reader is better closed than kept. */
  public boolean hasHugeBuffers() {
    return hasHugeBuffers;
  }

  /** Lets go of the last input, so that an idle thread keeps no file in memory. */
  public void forgetInput() {
    dictionaryOwner = null;
  }

  @Override
  public void close() {
    codecs.close();
  }
}

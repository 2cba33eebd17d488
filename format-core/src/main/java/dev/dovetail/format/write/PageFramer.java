package dev.dovetail.format.write;

import dev.dovetail.format.internal.codec.Codecs;
import dev.dovetail.format.internal.thrift.PageHeaders;
import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.ByteRange;
import dev.dovetail.format.io.Bytes;
import dev.dovetail.format.meta.Codec;
import dev.dovetail.format.meta.Compression;
import dev.dovetail.format.meta.PageHeader;
import dev.dovetail.format.read.InputChunk;
import dev.dovetail.format.read.PageReader;
import dev.dovetail.format.read.StoredPage;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Compresses pages, and gives them their headers and checksums. For one thread. */
final class PageFramer implements AutoCloseable {
  private static final Bytes NOTHING = Bytes.of(new byte[0]);

  private final PageReader reader;
  private final Codecs codecs = new Codecs();
  private final ByteBuilder stored = new ByteBuilder();
  private final ByteBuilder thrift = new ByteBuilder();

  PageFramer(PageReader reader) {
    this.reader = reader;
  }

  /** Frames an uncompressed body. */
  FramedPage compress(Compression compression, PageHeader template, Bytes body) throws IOException {
    stored.clear();
    if (!(template.levels() instanceof PageHeader.V2 v2)) {
      codecs.compress(compression, body, stored);
      return frame(template, body.length());
    }
    Bytes values = body.skip(v2.levelBytes());
    stored.add(body.slice(0, v2.levelBytes()));
    if (values.length() > 0) {
      codecs.compress(compression, values, stored);
    }
    boolean compressed = values.length() > 0 && compression.codec() != Codec.UNCOMPRESSED;
    return frame(template.withLevels(v2.withValuesCompressed(compressed)), body.length());
  }

  /**
   * Frames uncompressed levels, followed by the still compressed bytes of another page as values.
   *
   * @return null if the codec cannot join the two
   */
  @Nullable FramedPage splice(
      PageHeader template, Bytes levels, InputChunk chunk, StoredPage values) throws IOException {
    Codec codec = chunk.metadata().codec();
    Bytes compressed = reader.storedBody(chunk, values);
    int valueBytes = values.header().uncompressedSize();
    stored.clear();
    PageHeader header = template;
    Bytes rest = compressed;
    if (template.levels() instanceof PageHeader.V2 v2) {
      stored.add(levels);
      header = template.withLevels(v2.withValuesCompressed(codec != Codec.UNCOMPRESSED));
    } else {
      rest = codecs.prepend(codec, levels, compressed, valueBytes, stored);
    }
    if (rest == null) {
      return null;
    }
    long end = values.range().end();
    return frame(
        header,
        levels.length() + valueBytes,
        rest,
        segment(chunk, new ByteRange(end - rest.length(), rest.length())));
  }

  private FramedPage frame(PageHeader template, int uncompressedSize) {
    if (stored.size() <= ByteBuilder.HUGE) {
      return frame(template, uncompressedSize, NOTHING, null);
    }
    Bytes body = stored.view();
    stored.release();
    return frame(template, uncompressedSize, body, new Segment.InMemory(body));
  }

  /** Frames a copy of {@link #stored} and then {@code rest}, which stays where it lies. */
  private FramedPage frame(
      PageHeader template, int uncompressedSize, Bytes rest, @Nullable Segment placeOfRest) {
    CRC32 crc = new CRC32();
    crc.update(stored.array(), 0, stored.size());
    crc.update(rest.array(), rest.offset(), rest.length());
    PageHeader header =
        new PageHeader(
            template.type(),
            template.encoding(),
            template.valueCount(),
            uncompressedSize,
            stored.size() + rest.length(),
            (int) crc.getValue(),
            template.levels());
    Bytes head = serialize(header);
    byte[] start = new byte[head.length() + stored.size()];
    System.arraycopy(head.array(), 0, start, 0, head.length());
    System.arraycopy(stored.array(), 0, start, head.length(), stored.size());
    return new FramedPage(
        header,
        head.length(),
        placeOfRest == null ? List.of(inMemory(start)) : List.of(inMemory(start), placeOfRest));
  }

  /** Frames an input page's stored bytes, behind its own header if that is still right. */
  FramedPage copy(InputChunk chunk, StoredPage page, PageHeader header) throws IOException {
    if (chunk.source().holds(page.range())) {
      // With the bytes at hand, a look at the checksum costs next to nothing.
      reader.storedBody(chunk, page);
    }
    if (page.headerIntact() && Objects.equals(header, page.header())) {
      return new FramedPage(header, page.headerLength(), List.of(segment(chunk, page.range())));
    }
    byte[] head = serialize(header).copy();
    return new FramedPage(
        header,
        head.length,
        List.of(
            inMemory(head), segment(chunk, new ByteRange(page.bodyOffset(), header.storedSize()))));
  }

  private static Segment inMemory(byte[] bytes) {
    return new Segment.InMemory(Bytes.of(bytes));
  }

  private static Segment segment(InputChunk chunk, ByteRange range) {
    Bytes cached = chunk.source().cached(range.offset(), range.length());
    return cached == null
        ? new Segment.InFile(chunk.source(), range)
        : new Segment.InMemory(cached);
  }

  private Bytes serialize(PageHeader header) {
    PageHeaders.write(header, thrift.clear());
    return thrift.view();
  }

  @Override
  public void close() {
    codecs.close();
  }
}

package dev.dovetail.format.internal.thrift;

import static dev.dovetail.format.internal.thrift.Wire.BOOL;
import static dev.dovetail.format.internal.thrift.Wire.I32;
import static dev.dovetail.format.internal.thrift.Wire.STRUCT;

import dev.dovetail.format.InvalidParquetException;
import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.Bytes;
import dev.dovetail.format.meta.Encoding;
import dev.dovetail.format.meta.PageHeader;
import dev.dovetail.format.meta.PageType;
import org.jspecify.annotations.Nullable;

/** Page headers to and from bytes. Statistics are never written there: the page index has them. */
public final class PageHeaders {
  private static final int V1_FIELD = 5;
  private static final int DICTIONARY_FIELD = 7;
  private static final int V2_FIELD = 8;

  /** A header as stored. */
  public record Parsed(PageHeader header, int length, boolean hasStatistics) {}

  /**
   * Each kind of page describes itself in a struct of numbers, at most one flag, and statistics.
   */
  private static final class Detail {
    final int[] numbers = {-1, -1, -1, -1, -1, -1, -1};
    int field;
    boolean compressed = true;
    boolean hasStatistics;

    void read(WireReader in, int id) throws InvalidParquetException {
      field = id;
      for (int key = in.next(0); key != 0; key = in.next(key)) {
        if ((key & 15) == I32 && key > 0 && key >> 4 < numbers.length) {
          numbers[key >> 4] = in.i32();
        } else if (key == (7 << 4 | BOOL)) {
          compressed = in.bool();
        } else {
          hasStatistics |= (key & 15) == STRUCT;
          in.skip();
        }
      }
    }

    Encoding encoding(WireReader in, int id) throws InvalidParquetException {
      return in.require(Enums.ENCODING.ofNumber(numbers[id]));
    }
  }

  private PageHeaders() {}

  /** Returns null if the header runs past the bytes given. */
  public static @Nullable Parsed read(Bytes bytes) throws InvalidParquetException {
    WireReader in = new WireReader(bytes, "a page header");
    try {
      return read(in);
    } catch (InvalidParquetException e) {
      if (in.wasCutShort()) {
        return null;
      }
      throw e;
    }
  }

  private static Parsed read(WireReader in) throws InvalidParquetException {
    int[] numbers = {-1, -1, -1, -1};
    Integer crc = null;
    Detail detail = new Detail();
    for (int key = in.next(0); key != 0; key = in.next(key)) {
      switch (key) {
        case 1 << 4 | I32, 2 << 4 | I32, 3 << 4 | I32 -> numbers[key >> 4] = in.i32();
        case 4 << 4 | I32 -> crc = in.i32();
        case V1_FIELD << 4 | STRUCT, DICTIONARY_FIELD << 4 | STRUCT, V2_FIELD << 4 | STRUCT ->
            detail.read(in, key >> 4);
        default -> in.skip();
      }
    }
    PageType type = in.require(Enums.PAGE_TYPE.ofNumber(numbers[1]));
    if (type != PageType.INDEX_PAGE && detail.field != detailField(type)) {
      throw in.damaged();
    }
    int[] own = detail.numbers;
    PageHeader.Levels levels =
        switch (type) {
          case DATA_PAGE -> new PageHeader.V1(detail.encoding(in, 4), detail.encoding(in, 3));
          case DATA_PAGE_V2 -> new PageHeader.V2(own[2], own[3], own[6], own[5], detail.compressed);
          case DICTIONARY_PAGE, INDEX_PAGE -> PageHeader.V1.RLE;
        };
    boolean isIndex = type == PageType.INDEX_PAGE;
    Encoding encoding =
        isIndex ? Encoding.PLAIN : detail.encoding(in, type == PageType.DATA_PAGE_V2 ? 4 : 2);
    return new Parsed(
        new PageHeader(type, encoding, isIndex ? 0 : own[1], numbers[2], numbers[3], crc, levels),
        in.consumed(),
        detail.hasStatistics);
  }

  private static int detailField(PageType type) {
    return type == PageType.DATA_PAGE
        ? V1_FIELD
        : type == PageType.DATA_PAGE_V2 ? V2_FIELD : DICTIONARY_FIELD;
  }

  public static void write(PageHeader header, ByteBuilder out) {
    WireWriter page = new WireWriter(out);
    int type = Enums.PAGE_TYPE.number(header.type());
    Integer crc = header.crc();
    page.numbers(
        crc == null
            ? new int[] {type, header.uncompressedSize(), header.storedSize()}
            : new int[] {type, header.uncompressedSize(), header.storedSize(), crc});
    WireWriter detail = page.struct(detailField(header.type()));
    int encoding = Enums.ENCODING.number(header.encoding());
    if (header.type() == PageType.DICTIONARY_PAGE) {
      detail.numbers(header.valueCount(), encoding);
    } else if (header.levels() instanceof PageHeader.V1 v1) {
      detail.numbers(
          header.valueCount(),
          encoding,
          Enums.ENCODING.number(v1.definitionEncoding()),
          Enums.ENCODING.number(v1.repetitionEncoding()));
    } else if (header.levels() instanceof PageHeader.V2 v2) {
      detail.numbers(
          header.valueCount(),
          v2.nullCount(),
          v2.rowCount(),
          encoding,
          v2.definitionBytes(),
          v2.repetitionBytes());
      detail.bool(7, v2.valuesCompressed());
    }
    detail.end();
    page.end();
  }
}

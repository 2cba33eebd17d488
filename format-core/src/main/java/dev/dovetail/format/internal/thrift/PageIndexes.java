package dev.dovetail.format.internal.thrift;

import static dev.dovetail.format.internal.thrift.Wire.BINARY;
import static dev.dovetail.format.internal.thrift.Wire.BOOL;
import static dev.dovetail.format.internal.thrift.Wire.I32;
import static dev.dovetail.format.internal.thrift.Wire.I64;
import static dev.dovetail.format.internal.thrift.Wire.LIST;
import static dev.dovetail.format.internal.thrift.Wire.STRUCT;

import dev.dovetail.format.InvalidParquetException;
import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.Bytes;
import dev.dovetail.format.meta.Bounds;
import dev.dovetail.format.meta.Bounds.Exactness;
import dev.dovetail.format.meta.ColumnIndex;
import dev.dovetail.format.meta.PageLocation;
import dev.dovetail.format.meta.Statistics;
import dev.dovetail.format.schema.ValueOrder;
import java.util.ArrayList;
import java.util.List;

/** Column and offset indexes to and from bytes. */
public final class PageIndexes {
  private static final byte[] NO_BOUND = new byte[0];

  private PageIndexes() {}

  public static List<PageLocation> readOffsetIndex(Bytes bytes) throws InvalidParquetException {
    WireReader in = new WireReader(bytes, "an offset index");
    List<PageLocation> pages = new ArrayList<>();
    for (int key = in.next(0); key != 0; key = in.next(key)) {
      if (key == (1 << 4 | LIST)) {
        for (int left = in.list(); left > 0; left--) {
          pages.add(readLocation(in));
        }
      } else {
        in.skip();
      }
    }
    return pages;
  }

  private static PageLocation readLocation(WireReader in) throws InvalidParquetException {
    long[] numbers = {-1, -1, -1, -1};
    for (int key = in.next(0); key != 0; key = in.next(key)) {
      switch (key) {
        case 1 << 4 | I64, 2 << 4 | I32, 3 << 4 | I64 -> numbers[key >> 4] = in.i64();
        default -> in.skip();
      }
    }
    return new PageLocation(numbers[1], (int) numbers[2], numbers[3]);
  }

  /**
   * Writes the index of a chunk whose data pages start at {@code base}, from offsets behind that.
   */
  public static void writeOffsetIndex(List<PageLocation> pages, long base, ByteBuilder out) {
    WireWriter index = new WireWriter(out);
    index.list(1, STRUCT, pages.size());
    for (PageLocation page : pages) {
      WireWriter location = index.structElement();
      location.i64(1, base + page.offset());
      location.i32(2, page.size());
      location.i64(3, page.firstRow());
      location.end();
    }
    index.end();
  }

  /** What a column index claims for each page. One that it marks as all null has no bounds. */
  public static List<Statistics> readColumnIndex(Bytes bytes, Exactness exactness)
      throws InvalidParquetException {
    WireReader in = new WireReader(bytes, "a column index");
    boolean[] nullPages = new boolean[0];
    byte[][][] bounds = new byte[2][0][];
    List<Long> nulls = List.of();
    List<Long> nans = List.of();
    for (int key = in.next(0); key != 0; key = in.next(key)) {
      switch (key) {
        case 1 << 4 | LIST -> nullPages = readFlags(in);
        case 2 << 4 | LIST, 3 << 4 | LIST -> bounds[(key >> 4) - 2] = readBounds(in);
        case 5 << 4 | LIST -> nulls = in.longs();
        case 8 << 4 | LIST -> nans = in.longs();
        default -> in.skip();
      }
    }
    int count = nullPages.length;
    if (bounds[0].length != count || bounds[1].length != count) {
      throw in.damaged();
    }
    List<Statistics> pages = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      pages.add(
          new Statistics(
              true,
              nullPages[i] ? null : new Bounds(bounds[0][i], bounds[1][i], exactness, exactness),
              nulls.size() == count ? nulls.get(i) : Statistics.UNKNOWN_COUNT,
              nans.size() == count ? nans.get(i) : Statistics.UNKNOWN_COUNT));
    }
    return pages;
  }

  private static boolean[] readFlags(WireReader in) throws InvalidParquetException {
    boolean[] flags = new boolean[in.list()];
    for (int i = 0; i < flags.length; i++) {
      flags[i] = in.boolElement();
    }
    return flags;
  }

  private static byte[][] readBounds(WireReader in) throws InvalidParquetException {
    byte[][] bounds = new byte[in.list()][];
    for (int i = 0; i < bounds.length; i++) {
      bounds[i] = in.binary();
    }
    return bounds;
  }

  /** Every page's null count must be known. */
  public static void writeColumnIndex(ColumnIndex index, ValueOrder order, ByteBuilder out) {
    List<Statistics> pages = index.pages();
    WireWriter stored = new WireWriter(out);
    boolean nanCountsKnown = order.isFloating();
    stored.list(1, BOOL, pages.size());
    for (Statistics page : pages) {
      stored.boolElement(page.bounds() == null);
      nanCountsKnown &= page.nanCount() >= 0;
    }
    writeBounds(stored, 2, pages, true);
    writeBounds(stored, 3, pages, false);
    stored.i32(
        4,
        switch (index.boundaryOrder()) {
          case UNORDERED -> 0;
          case ASCENDING -> 1;
          case DESCENDING -> 2;
        });
    writeCounts(stored, 5, pages, true);
    if (nanCountsKnown) {
      writeCounts(stored, 8, pages, false);
    }
    stored.end();
  }

  private static void writeBounds(
      WireWriter out, int id, List<Statistics> pages, boolean minimums) {
    out.list(id, BINARY, pages.size());
    for (Statistics page : pages) {
      Bounds bounds = page.bounds();
      out.binaryElement(bounds == null ? NO_BOUND : minimums ? bounds.min() : bounds.max());
    }
  }

  private static void writeCounts(WireWriter out, int id, List<Statistics> pages, boolean nulls) {
    out.list(id, I64, pages.size());
    for (Statistics page : pages) {
      out.numberElement(nulls ? page.nullCount() : page.nanCount());
    }
  }
}

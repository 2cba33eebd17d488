package dev.dovetail.format.internal.thrift;

import static dev.dovetail.format.internal.thrift.Wire.BINARY;
import static dev.dovetail.format.internal.thrift.Wire.BOOL;
import static dev.dovetail.format.internal.thrift.Wire.I32;
import static dev.dovetail.format.internal.thrift.Wire.I64;
import static dev.dovetail.format.internal.thrift.Wire.LIST;
import static dev.dovetail.format.internal.thrift.Wire.STRUCT;

import dev.dovetail.format.InvalidParquetException;
import dev.dovetail.format.Limits;
import dev.dovetail.format.UnsupportedParquetException;
import dev.dovetail.format.io.ByteRange;
import dev.dovetail.format.meta.Bounds;
import dev.dovetail.format.meta.Bounds.Exactness;
import dev.dovetail.format.meta.ChunkExtras;
import dev.dovetail.format.meta.ChunkLocation;
import dev.dovetail.format.meta.ChunkMetadata;
import dev.dovetail.format.meta.Encoding;
import dev.dovetail.format.meta.GeospatialStatistics;
import dev.dovetail.format.meta.GeospatialStatistics.Extent;
import dev.dovetail.format.meta.SizeStatistics;
import dev.dovetail.format.meta.Statistics;
import dev.dovetail.format.schema.Column;
import java.io.IOException;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.parquet.format.BoundingBox;
import org.jspecify.annotations.Nullable;

/**
 * A footer's ColumnChunk and ColumnMetaData as stored, until the row group's row count is known.
 */
final class ChunkEntry {
  private static final int FIRST_PAGE_OFFSET = 4;

  // The ids of ColumnChunk's numbers. Each length follows its offset.
  private static final int OFFSET_INDEX = 4;
  private static final int COLUMN_INDEX = 6;

  // The ids of ColumnMetaData's numbers.
  private static final int TYPE = 1;
  private static final int CODEC = 4;
  private static final int VALUES = 5;
  private static final int UNCOMPRESSED_SIZE = 6;
  private static final int STORED_SIZE = 7;
  private static final int DATA_PAGE = 9;
  private static final int DICTIONARY_PAGE = 11;
  private static final int BLOOM_FILTER = 14;

  private final long[] indexes = new long[8];
  private final long[] numbers = {0, -1, 0, 0, -1, -1, -1, -1, 0, -1, 0, 0, 0, 0, 0, 0};
  private final Set<Encoding> encodings = EnumSet.noneOf(Encoding.class);
  private List<ChunkMetadata.PageCount> pageCounts = List.of();
  private Statistics statistics = Statistics.UNKNOWN;
  private boolean deprecatedBounds;
  private @Nullable SizeStatistics sizes;
  private @Nullable GeospatialStatistics geospatial;
  private Map<String, @Nullable String> keyValues = Collections.emptyMap();

  ChunkEntry(WireReader in) throws IOException {
    for (int key = in.next(0); key != 0; key = in.next(key)) {
      switch (key) {
        case 1 << 4 | BINARY -> {
          String path = in.string();
          if (!path.isEmpty()) {
            throw new UnsupportedParquetException("its data lies in another file, " + path);
          }
        }
        case 3 << 4 | STRUCT -> readMetadata(in);
        case 4 << 4 | I64, 5 << 4 | I32, 6 << 4 | I64, 7 << 4 | I32 -> indexes[key >> 4] = in.i64();
        case 8 << 4 | STRUCT, 9 << 4 | BINARY -> throw FooterReader.encrypted();
        default -> in.skip();
      }
    }
  }

  private void readMetadata(WireReader in) throws IOException {
    for (int key = in.next(0); key != 0; key = in.next(key)) {
      switch (key) {
        case TYPE << 4 | I32,
            CODEC << 4 | I32,
            VALUES << 4 | I64,
            UNCOMPRESSED_SIZE << 4 | I64,
            STORED_SIZE << 4 | I64,
            DATA_PAGE << 4 | I64,
            DICTIONARY_PAGE << 4 | I64,
            BLOOM_FILTER << 4 | I64,
            (BLOOM_FILTER + 1) << 4 | I32 ->
            numbers[key >> 4] = in.i64();
        case 2 << 4 | LIST -> {
          for (int left = in.list(); left > 0; left--) {
            encodings.add(known(Enums.ENCODING.ofNumber(in.i32()), "encoding"));
          }
        }
        case 8 << 4 | LIST -> keyValues = FooterReader.keyValues(in);
        case 12 << 4 | STRUCT -> readStatistics(in);
        case 13 << 4 | LIST -> readPageCounts(in);
        case 16 << 4 | STRUCT -> readSizes(in);
        case 17 << 4 | STRUCT -> readGeospatial(in);
        default -> in.skip();
      }
    }
  }

  private static <T> T known(@Nullable T constant, String what) throws UnsupportedParquetException {
    if (constant == null) {
      throw new UnsupportedParquetException("a column has an unknown " + what);
    }
    return constant;
  }

  private void readPageCounts(WireReader in) throws IOException {
    ChunkMetadata.PageCount[] counts = new ChunkMetadata.PageCount[in.list()];
    for (int i = 0; i < counts.length; i++) {
      int[] own = {-1, -1, -1, -1};
      for (int key = in.next(0); key != 0; key = in.next(key)) {
        switch (key) {
          case 1 << 4 | I32, 2 << 4 | I32, 3 << 4 | I32 -> own[key >> 4] = in.i32();
          default -> in.skip();
        }
      }
      counts[i] =
          new ChunkMetadata.PageCount(
              in.require(Enums.PAGE_TYPE.ofNumber(own[1])),
              known(Enums.ENCODING.ofNumber(own[2]), "encoding"),
              own[3]);
    }
    pageCounts = List.of(counts);
  }

  private void readStatistics(WireReader in) throws InvalidParquetException {
    // By field id: the deprecated maximum and minimum at 1 and 2, today's at 5 and 6.
    byte[][] bounds = new byte[7][];
    Exactness maxExactness = Exactness.UNSTATED;
    Exactness minExactness = Exactness.UNSTATED;
    long nulls = Statistics.UNKNOWN_COUNT;
    long nans = Statistics.UNKNOWN_COUNT;
    for (int key = in.next(0); key != 0; key = in.next(key)) {
      switch (key) {
        case 1 << 4 | BINARY, 2 << 4 | BINARY, 5 << 4 | BINARY, 6 << 4 | BINARY ->
            bounds[key >> 4] = in.binary();
        case 3 << 4 | I64 -> nulls = in.i64();
        case 7 << 4 | BOOL -> maxExactness = in.bool() ? Exactness.EXACT : Exactness.INEXACT;
        case 8 << 4 | BOOL -> minExactness = in.bool() ? Exactness.EXACT : Exactness.INEXACT;
        case 9 << 4 | I64 -> nans = in.i64();
        default -> in.skip();
      }
    }
    Bounds stated = null;
    if (bounds[5] != null && bounds[6] != null) {
      stated = new Bounds(bounds[6], bounds[5], minExactness, maxExactness);
    } else if (bounds[1] != null && bounds[2] != null) {
      stated = new Bounds(bounds[2], bounds[1], Exactness.UNSTATED, Exactness.UNSTATED);
      deprecatedBounds = true;
    }
    statistics = new Statistics(stated != null, stated, nulls, nans);
  }

  private void readSizes(WireReader in) throws InvalidParquetException {
    long bytes = Statistics.UNKNOWN_COUNT;
    List<Long> repetitions = List.of();
    List<Long> definitions = List.of();
    for (int key = in.next(0); key != 0; key = in.next(key)) {
      switch (key) {
        case 1 << 4 | I64 -> bytes = in.i64();
        case 2 << 4 | LIST -> repetitions = in.longs();
        case 3 << 4 | LIST -> definitions = in.longs();
        default -> in.skip();
      }
    }
    sizes = new SizeStatistics(bytes, repetitions, definitions);
  }

  private void readGeospatial(WireReader in) throws InvalidParquetException {
    var stored = in.struct(new org.apache.parquet.format.GeospatialStatistics());
    BoundingBox box = stored.bbox;
    geospatial =
        new GeospatialStatistics(
            box == null
                ? null
                : new GeospatialStatistics.Box(
                    new Extent(box.xmin, box.xmax),
                    new Extent(box.ymin, box.ymax),
                    box.isSetZmin() && box.isSetZmax() ? new Extent(box.zmin, box.zmax) : null,
                    box.isSetMmin() && box.isSetMmax() ? new Extent(box.mmin, box.mmax) : null),
            Objects.requireNonNullElse(stored.geospatial_types, List.of()));
  }

  ChunkMetadata check(Column column, long rows, long footerOffset) throws IOException {
    long values = numbers[VALUES];
    if (numbers[TYPE] != Enums.TYPE.number(column.type())) {
      throw invalid(column, "the footer gives it another type than the schema does");
    }
    if (column.isRepeated() ? values < rows || (rows == 0 && values > 0) : values != rows) {
      throw invalid(column, "it has " + values + " values in a row group of " + rows + " rows");
    }
    // Writers leave the dictionary's offset out, or at 0, whether or not there is a dictionary
    // page.
    long dictionary = numbers[DICTIONARY_PAGE];
    long data = numbers[DATA_PAGE];
    long start =
        dictionary >= FIRST_PAGE_OFFSET && (dictionary < data || data == 0) ? dictionary : data;
    ByteRange body = new ByteRange(FIRST_PAGE_OFFSET, footerOffset - FIRST_PAGE_OFFSET);
    if (rows > 0 && !body.contains(start, numbers[STORED_SIZE])) {
      throw invalid(column, "its pages lie outside the file, which may be cut off");
    }
    ChunkLocation location =
        new ChunkLocation(
            new ByteRange(start, rows == 0 ? 0 : numbers[STORED_SIZE]),
            data,
            range(indexes, COLUMN_INDEX, 1, body),
            range(indexes, OFFSET_INDEX, 1, body),
            range(numbers, BLOOM_FILTER, 0, body));
    boolean hasExtras = sizes != null || geospatial != null || !keyValues.isEmpty();
    return new ChunkMetadata(
        known(Enums.CODEC.ofNumber((int) numbers[CODEC]), "codec"),
        values,
        numbers[UNCOMPRESSED_SIZE],
        encodings,
        pageCounts,
        statistics,
        deprecatedBounds,
        hasExtras ? new ChunkExtras(sizes, geospatial, keyValues) : ChunkExtras.NONE,
        location);
  }

  private static @Nullable ByteRange range(long[] fields, int id, int leastLength, ByteRange body) {
    long length = fields[id + 1];
    return length >= leastLength
            && length <= Limits.FOOTER_BYTES
            && body.contains(fields[id], length)
        ? new ByteRange(fields[id], length)
        : null;
  }

  private static InvalidParquetException invalid(Column column, String fault) {
    return new InvalidParquetException("column '" + column + "': " + fault);
  }
}

package dev.dovetail.engine.internal;

import dev.dovetail.engine.ColumnSource;
import dev.dovetail.engine.OutputShape;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.format.meta.Compression;
import dev.dovetail.format.meta.Encoding;
import dev.dovetail.format.read.InputChunk;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.LogicalType;
import dev.dovetail.format.schema.PhysicalType;
import dev.dovetail.format.spi.ChunkFormat;
import dev.dovetail.format.spi.ChunkPlan;
import dev.dovetail.format.spi.Offer;
import dev.dovetail.format.spi.Piece;
import dev.dovetail.format.write.ColumnOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Works out the pieces and format of one column of an output row group, and who writes each piece.
 */
final class ChunkPlanner {
  /** Spark's vectorized reader lacks BYTE_STREAM_SPLIT. The likeliest winners come first. */
  private static final List<Encoding> READ_BY_SPARK =
      List.of(
          Encoding.RLE_DICTIONARY,
          Encoding.PLAIN,
          Encoding.RLE,
          Encoding.DELTA_BINARY_PACKED,
          Encoding.DELTA_LENGTH_BYTE_ARRAY,
          Encoding.DELTA_BYTE_ARRAY);

  /** Gives an input chunk, walked or only estimated. */
  interface ChunkSource {
    InputChunk get(RowSlice rows, int column) throws IOException;
  }

  private final OutputShape shape;
  private final WriteOptions options;
  private final Compression compression;
  private final Tiers tiers;
  private final ChunkModels models;

  ChunkPlanner(OutputShape shape, WriteOptions options, Compression compression, Tiers tiers) {
    this(shape, options, compression, tiers, new ChunkModels());
  }

  ChunkPlanner(
      OutputShape shape,
      WriteOptions options,
      Compression compression,
      Tiers tiers,
      ChunkModels models) {
    this.models = models;
    this.shape = shape;
    this.options = options;
    this.compression = compression;
    this.tiers = tiers;
  }

  List<Column> columns() {
    return shape.schema().columns();
  }

  /** One plan, or one for each encoding to try. */
  List<ChunkPlan> plans(RowGroupCut cut, Column column, ChunkSource chunks) throws IOException {
    List<Piece> pieces = new ArrayList<>(cut.slices().size());
    if (cut.gather() != null) {
      pieces.add(cut.gather().piece(column, models.of(column)));
    }
    for (RowSlice rows : cut.slices()) {
      ColumnSource source = rows.input().admission.columns().get(column.index());
      int read = source.columnRead();
      InputChunk chunk = read < 0 ? null : chunks.get(rows, read);
      pieces.add(source.piece(rows.group(), chunk, rows.rows()));
    }
    List<ChunkPlan> plans = new ArrayList<>();
    for (ChunkFormat format : formats(column)) {
      plans.add(new ChunkPlan(column, format, pieces, cut.keptWhole()));
    }
    return plans;
  }

  private List<ChunkFormat> formats(Column column) {
    ChunkFormat format =
        new ChunkFormat(
            compression,
            options.pageLimits(),
            options.writerVersion(),
            options.forbiddenEncodings(),
            null,
            shape.options(column));
    if (!options.smallestEncoding()
        || format.options().dictionary() == ColumnOptions.DictionaryUse.KEEP) {
      return List.of(format);
    }
    return Stream.concat(READ_BY_SPARK.stream(), options.extraEncodings().stream().sorted())
        .distinct()
        .filter(encoding -> encoding.appliesTo(column.type()) && format.allows(encoding))
        .filter(encoding -> !isRefusedByDuckDb(encoding, column))
        .map(format::withForcedEncoding)
        .toList();
  }

  private static boolean isRefusedByDuckDb(Encoding encoding, Column column) {
    return (encoding == Encoding.DELTA_LENGTH_BYTE_ARRAY
            && column.leaf().logicalType() instanceof LogicalType.Decimal)
        || (encoding == Encoding.BYTE_STREAM_SPLIT
            && column.type() == PhysicalType.FIXED_LEN_BYTE_ARRAY);
  }

  /** The plan that a column's footers suggest. */
  ChunkPlan estimate(RowGroupCut cut, Column column) throws IOException {
    return plans(cut, column, (rows, read) -> rows.group().estimateChunk(read)).get(0);
  }

  /** How much of a row group, kept whole, would surely be copied as it is. */
  long bytesCopied(RowSlice slice) throws IOException {
    RowGroupCut cut = new RowGroupCut(List.of(slice), true, 0, 0);
    long bytes = 0;
    for (Column column : columns()) {
      ChunkPlan plan = estimate(cut, column);
      if (plan.pieces().get(0) instanceof Piece.Slice piece
          && choose(cut, plan, 0).offer().cost() <= Offer.COPY_COST
          && !plan.mustRecompress(piece.chunk())) {
        // Without encoding_stats, a footer does not show the version of its pages.
        boolean sure =
            options.writerVersion() == null || !piece.chunk().metadata().pageCounts().isEmpty();
        bytes += sure ? piece.storedSize() : 0;
      }
    }
    return bytes;
  }

  Tiers.Choice choose(RowGroupCut cut, ChunkPlan plan, int piece) throws IOException {
    return tiers.choose(plan.pieces().get(piece), plan, cut.origin(piece));
  }

  /** Who would write a column of the cut's rows once they were reordered. */
  Tiers.Choice chooseForGather(RowGroupCut cut, ChunkPlan plan) throws IOException {
    Piece piece = new Piece.Gathered(out -> {}, cut.rowCount(), cut.rowCount(), 0, List.of());
    return tiers.choose(
        piece, new ChunkPlan(plan.column(), plan.format(), List.of(piece), false), cut.origin(0));
  }

  /** The input bytes that a piece stands for in reports. */
  static long bytesOf(Piece piece) {
    if (piece instanceof Piece.Gathered gathered) {
      return gathered.inputBytes();
    }
    Piece.Slice slice = piece.levelSource();
    return slice == null || piece instanceof Piece.FilledChild ? 0 : slice.storedSize();
  }
}

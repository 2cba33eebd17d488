package dev.dovetail.engine.internal;

import dev.dovetail.engine.OutputShape;
import dev.dovetail.format.decode.HeldColumn;
import dev.dovetail.format.meta.ChunkMetadata;
import dev.dovetail.format.meta.Encoding;
import dev.dovetail.format.meta.RowGroup;
import dev.dovetail.format.meta.SizeStatistics;
import dev.dovetail.format.read.InputRowGroup;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.spi.Piece;
import dev.dovetail.format.values.RowSelection;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ToDoubleFunction;

/** Makes the parts of one sort, and works out from footers what their rows take once decoded. */
final class SortParts {
  /** Arrays end at 2 GB, and the estimates of what goes into them may fall short. */
  private static final double LARGEST_COLUMN = 1 << 30;

  private static final double MOST_ROWS = 1 << 28;
  private static final int ROWS_MEASURED = 4096;

  private final OutputShape shape;
  private final SortBudget budget;
  private final int keyBytesPerRow;
  private final Resources resources;
  private long footersKept;

  SortParts(OutputShape shape, SortBudget budget, int keyBytesPerRow, Resources resources) {
    this.shape = shape;
    this.budget = budget;
    this.keyBytesPerRow = keyBytesPerRow;
    this.resources = resources;
  }

  List<SortPart> ofInput(Input input, List<RowSlice> slices) throws IOException {
    return of(input, slices, SortParts::storedPerRow);
  }

  /** Of a temporary file, whose rows each stand for some bytes of input. */
  List<SortPart> ofSpilled(Input input, List<RowSlice> slices, double inputPerRow)
      throws IOException {
    return of(input, slices, slice -> inputPerRow);
  }

  private List<SortPart> of(Input input, List<RowSlice> slices, ToDoubleFunction<RowSlice> credit)
      throws IOException {
    long footer =
        (long) SortBudget.MEMORY_PER_CHUNK * input.file.footer().schema().columns().size();
    footersKept += footer * slices.size();
    SortInput source = new SortInput(input, shape, footersKept <= budget.footers());
    List<SortPart> parts = new ArrayList<>();
    for (int i = 0; i < slices.size(); i++) {
      RowSlice slice = slices.get(i);
      if (slice.rowCount() > 0) {
        double expected = (double) slice.size() / (double) slice.group().metadata().rowCount();
        SortPart.Costs costs =
            new SortPart.Costs(footer, weightPerRow(slice), expected, credit.applyAsDouble(slice));
        parts.add(new SortPart(source, i, slice.rows(), true, costs));
      }
    }
    return parts;
  }

  private static double storedPerRow(RowSlice slice) {
    RowGroup group = slice.group().metadata();
    long bytes = 0;
    for (int column : slice.input().columnsRead) {
      bytes += group.chunks().get(column).storedSize();
    }
    return (double) bytes / (double) group.rowCount();
  }

  /** A row's memory; or more, where a batch has to end before an array is full. */
  private double weightPerRow(RowSlice slice) throws IOException {
    RowGroup group = slice.group().metadata();
    double total = 0;
    double largest = 0;
    double growing = 0;
    for (Column column : shape.schema().columns()) {
      HeldColumn.Size size = sizeOf(slice.input(), group, column);
      long bytes = Math.max(size.valueBytes(), (long) measuredBytes(slice, column));
      double memory =
          (double)
              HeldColumn.memoryFor(column, new HeldColumn.Size(size.rows(), size.levels(), bytes));
      total += memory;
      largest = Math.max(largest, memory);
      // A column whose size is only estimated may outgrow its array, and is then held twice.
      growing = Math.max(growing, column.width() == 0 || column.isRepeated() ? memory : 0);
    }
    double batch = (double) budget.batch();
    double rows = (double) group.rowCount();
    return Math.max(
        (total + growing) / rows + keyBytesPerRow,
        batch * Math.max(largest / rows / LARGEST_COLUMN, 1 / MOST_ROWS));
  }

  /** Of a whole row group. Dictionary-encoded values count once, as they are held. */
  static HeldColumn.Size sizeOf(Input input, RowGroup group, Column column) {
    int read = input.admission.columns().get(column.index()).columnRead();
    if (read < 0) {
      return new HeldColumn.Size(group.rowCount(), group.rowCount(), 0);
    }
    ChunkMetadata chunk = group.chunks().get(read);
    SizeStatistics sizes = chunk.extras().sizes();
    long bytes = sharesPrefixes(chunk) && sizes != null ? sizes.unencodedBytes() : 0;
    return new HeldColumn.Size(
        group.rowCount(),
        Math.max(column.isRepeated() ? chunk.valueCount() : 0, group.rowCount()),
        column.width() == 0 ? Math.max(bytes, chunk.uncompressedSize()) : 0);
  }

  private static boolean sharesPrefixes(ChunkMetadata chunk) {
    return chunk.encodings().contains(Encoding.DELTA_BYTE_ARRAY);
  }

  /** Values that share prefixes can take any multiple of their stored size, so some are decoded. */
  private double measuredBytes(RowSlice slice, Column column) throws IOException {
    int read = slice.input().admission.columns().get(column.index()).columnRead();
    RowGroup group = slice.group().metadata();
    ChunkMetadata chunk = read < 0 || column.width() > 0 ? null : group.chunks().get(read);
    SizeStatistics sizes = chunk == null ? null : chunk.extras().sizes();
    if (chunk == null || !sharesPrefixes(chunk) || (sizes != null && sizes.unencodedBytes() >= 0)) {
      return 0;
    }
    // From the end, since the first pages may be dictionary-encoded.
    RowSelection last =
        RowSelection.range(Math.max(0, group.rowCount() - ROWS_MEASURED), group.rowCount());
    LongAdder bytes = new LongAdder();
    try (InputRowGroup open = slice.group()) {
      return resources
          .workers()
          .withWorkspace(
              work -> {
                new Piece.Slice(open.chunk(read, work.reader(), false), last)
                    .read(
                        work.reader(),
                        page -> false,
                        batch -> bytes.add(batch.values().plain().length()));
                return bytes.doubleValue() * (double) group.rowCount() / (double) last.count();
              });
    }
  }
}

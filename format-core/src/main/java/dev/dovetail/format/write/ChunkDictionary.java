package dev.dovetail.format.write;

import dev.dovetail.format.Limits;
import dev.dovetail.format.internal.encoding.BitPacking;
import dev.dovetail.format.internal.encoding.DictionaryBuilder;
import dev.dovetail.format.meta.Encoding;
import dev.dovetail.format.read.StoredPage;
import dev.dovetail.format.schema.PhysicalType;
import dev.dovetail.format.spi.ChunkFormat;
import dev.dovetail.format.spi.ChunkPlan;
import dev.dovetail.format.spi.Piece;
import dev.dovetail.format.values.Dictionary;
import dev.dovetail.format.values.IntArrays;
import dev.dovetail.format.values.Values;
import dev.dovetail.format.write.ColumnOptions.DictionaryUse;
import org.jspecify.annotations.Nullable;

/**
 * An output chunk's dictionary: merging into it, its size limit, and whether it is worth having.
 */
final class ChunkDictionary {
  /** Fewer repeats than this say little about how many distinct values are still to come. */
  private static final int TELLING_REPEATS = 32;

  private static final int USES_OF_A_BUSY_ENTRY = 8;

  /** An input with more entries than this for each row, nulls included, seems to repeat nothing. */
  private static final double DISTINCT_SHARE = 0.25;

  /** About what a codec leaves of plain values, which a dictionary has to beat. */
  private static final double COMPRESSED_SHARE = 0.6;

  /** Spark looks up each value. Beyond the cache, numbers save too little to pay for that. */
  private static final long CACHED_NUMBERS = 256 << 10;

  /**
   * An input dictionary's entries as ids of ours.
   *
   * @param idLimit above each of the ids
   */
  record Mapping(Dictionary source, int[] ids, int idLimit, boolean isIdentity) {
    void apply(int[] sourceIds, int from, int to, int[] out, int offset) {
      int[] map = ids;
      int shift = offset - from;
      for (int i = from; i < to; i++) {
        out[i + shift] = map[sourceIds[i]];
      }
    }
  }

  private final DictionaryBuilder builder;
  private final UsedEntries usedEntries;
  private final boolean kept;
  private final long byteLimit;
  private final long busyByteLimit;

  /** The largest dictionary that is begun on the strength of an estimate. */
  private final long hopedForBytes;

  private final long valuesExpected;
  private final int pageRows;
  private @Nullable Mapping last;
  private boolean open;
  private boolean settled;
  private boolean waiting;
  private long valuesCovered;
  private int entriesUsed;

  ChunkDictionary(
      ChunkPlan plan, DictionaryBuilder builder, UsedEntries usedEntries, boolean mayWait) {
    this.builder = builder;
    this.usedEntries = usedEntries;
    usedEntries.forget();
    builder.reset(plan.column().width());
    long values = 0;
    long largest = 0;
    for (Piece piece : plan.pieces()) {
      values += piece.expectedValues();
      if (piece instanceof Piece.Slice slice) {
        StoredPage page = slice.chunk().dictionaryPage();
        largest = Math.max(largest, page == null ? 0 : page.header().uncompressedSize());
      }
    }
    ChunkFormat format = plan.format();
    Encoding forced = format.forcedEncoding();
    int limit = format.limits().dictionaryBytes();
    valuesExpected = values;
    pageRows = format.limits().pageRows();
    busyByteLimit = format.limits().busyDictionaryBytes();
    kept = format.options().dictionary() == DictionaryUse.KEEP;
    // A writer that chose a larger dictionary would see its column grow many times without one.
    byteLimit =
        kept
            ? Limits.PAGE_BYTES
            : Math.min(Limits.PAGE_BYTES, largest > limit ? 2 * largest : limit);
    boolean isNumber = plan.column().width() > 0 && plan.column().width() <= Long.BYTES;
    hopedForBytes = Math.min(byteLimit / 2, isNumber ? CACHED_NUMBERS : Long.MAX_VALUE);
    open =
        values > 0
            && plan.column().type() != PhysicalType.BOOLEAN
            && format.allows(Encoding.RLE_DICTIONARY)
            && (forced == null || forced.usesDictionary());
    settled = kept || forced != null;
    waiting = mayWait && open && !settled;
  }

  boolean isOpen() {
    return open;
  }

  Values entries() {
    return builder.entries();
  }

  /**
   * Whether more values can do without ids for now. While values seem all distinct, the first page
   * is collected and counted first: hashing it is most of the work for a column of a wide table,
   * and would be in vain.
   *
   * @param source their input's dictionary, if they come as its ids
   */
  boolean keepsWaitingFor(@Nullable Dictionary source) {
    return waiting
        && (source == null
            || (source.valuesCovered() <= pageRows
                && source.entries().size() > DISTINCT_SHARE * (double) source.valuesCovered()));
  }

  /** Returns whether it was waiting, so that the values so far still need ids. */
  boolean stopWaiting() {
    boolean was = waiting;
    waiting = false;
    return was;
  }

  /** Whether the values that it waited for are too many to be worth a dictionary. */
  boolean isHopelessFor(Values firstPage, DistinctCounter counter) {
    return waiting
        && firstPage.size() > 0
        && !pays(counter.atLeast(firstPage), firstPage.size(), firstPage.width());
  }

  /** A part of a chunk would bring along the entries of all its other rows, deleted ones too. */
  boolean takesWholeDictionaryOf(Piece piece) {
    return kept || (piece instanceof Piece.Slice slice && slice.isWholeChunk());
  }

  /** Stores the ids of a range of values. Returns false if the dictionary has no room for them. */
  boolean intern(Values values, int from, int to, int[] ids, int offset) {
    builder.intern(values, from, to, ids, offset);
    valuesCovered += to - from;
    return fits();
  }

  /** The same for a range of an input's ids. Only the entries that they name are added. */
  boolean internUsed(Dictionary source, int[] sourceIds, int from, int to, int[] ids, int offset) {
    usedEntries.translate(source, builder, sourceIds, from, to, ids, offset);
    valuesCovered += to - from;
    return fits();
  }

  /**
   * Adds an input's entries, in their order. Returns null if the dictionary has no room for them.
   */
  @Nullable Mapping merge(Dictionary source) {
    if (last == null || last.source() != source) {
      int[] ids = new int[source.entries().size()];
      builder.intern(source.entries(), 0, ids.length, ids, 0);
      valuesCovered += source.valuesCovered();
      int largest = 0;
      for (int id : ids) {
        largest = Math.max(largest, id);
      }
      last = new Mapping(source, ids, largest + 1, IntArrays.countsUp(ids, ids.length));
    }
    return fits() ? last : null;
  }

  private boolean fits() {
    boolean busy = valuesCovered >= (long) USES_OF_A_BUSY_ENTRY * entries().size();
    return entries().plain().length() <= (busy ? Math.max(byteLimit, busyByteLimit) : byteLimit);
  }

  /** Records that a page refers to the entries so far, after which there is no going back. */
  void markUsed() {
    settled = true;
    entriesUsed = entries().size();
  }

  /** Takes no more values, and drops the entries that no page refers to. */
  void close() {
    open = false;
    waiting = false;
    builder.close(entriesUsed);
  }

  /** Whether the values seen so far say that ids and entries will be smaller than plain values. */
  boolean pays() {
    if (settled) {
      return true;
    }
    double distinct = entries().size();
    return pays(
        distinct,
        Math.max((double) valuesCovered, distinct),
        entries().plain().length() / distinct);
  }

  private boolean pays(double distinct, double seen, double entryBytes) {
    if (sizeWith(distinct, seen, entryBytes) < seen * entryBytes) {
      return true;
    }
    // One page can be too short to show it. The birthday bound estimates all distinct values.
    double repeats = seen - distinct;
    double population = seen * seen / (2 * repeats);
    return repeats >= TELLING_REPEATS
        && population * entryBytes <= hopedForBytes
        && sizeWith(population, (double) valuesExpected, entryBytes)
            < COMPRESSED_SHARE * (double) valuesExpected * entryBytes;
  }

  private static double sizeWith(double entries, double values, double entryBytes) {
    return entries * entryBytes + values * BitPacking.widthOf((int) entries - 1) / Byte.SIZE;
  }
}

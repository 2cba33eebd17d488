package dev.dovetail.format.write;

import dev.dovetail.format.read.InputChunk;
import dev.dovetail.format.schema.PhysicalType;
import dev.dovetail.format.schema.ValueOrder;
import dev.dovetail.format.spi.ChunkPlan;
import dev.dovetail.format.spi.Piece;
import dev.dovetail.format.values.Values;
import dev.dovetail.format.write.ColumnOptions.BloomFilterOptions;
import java.io.IOException;
import net.jpountz.xxhash.XXHash64;
import net.jpountz.xxhash.XXHashFactory;
import org.jspecify.annotations.Nullable;

/** Carries an input chunk's bloom filter where it covers the output chunk, and else builds one. */
final class ChunkBloomFilter {
  private final PhysicalType type;
  private final BloomFilterOptions options;
  private final byte @Nullable [] carried;
  private final boolean builds;
  private final long mostValues;
  private final boolean idsOnly;
  private @Nullable SplitBlockFilter filter;

  ChunkBloomFilter(ChunkPlan plan) throws IOException {
    type = plan.column().type();
    BloomFilterOptions asked = plan.format().options().bloomFilter();
    options = asked == null ? BloomFilterOptions.DEFAULT : asked;
    boolean keeps = plan.format().options().keepsBloomFilter();
    boolean anyHas = false;
    boolean allHave = true;
    boolean allIds = true;
    long values = 0;
    byte[] whole = null;
    for (Piece piece : plan.pieces()) {
      values += piece.expectedValues();
      allIds &= piece instanceof Piece.Slice;
      for (Piece.Slice slice : piece.models()) {
        InputChunk chunk = slice.chunk();
        boolean has = chunk.metadata().location().bloomFilter() != null;
        anyHas |= has;
        allHave &= has;
        allIds &= chunk.layout().dictionaryValues() == chunk.metadata().valueCount();
        if (plan.pieces().size() == 1
            && piece instanceof Piece.Slice
            && slice.isWholeChunk()
            && chunk.column().hasSameValuesAs(plan.column())) {
          whole = chunk.bloomFilter();
        }
      }
    }
    boolean conforms =
        whole != null && (asked == null ? keeps : SplitBlockFilter.fits(whole, asked));
    carried = conforms ? whole : null;
    // DuckDB loses FLOAT16 rows to a filter, so one input's is not extended to the others' rows.
    boolean wanted =
        asked != null
            || (keeps && anyHas && (allHave || plan.column().order() != ValueOrder.FLOAT16));
    builds = wanted && !conforms && type != PhysicalType.BOOLEAN;
    mostValues = values;
    idsOnly = allIds && plan.pieces().size() == 1;
  }

  boolean needsValues() {
    return builds;
  }

  void addValues(Values values) {
    add(values, mostValues);
  }

  /**
   * Stands for all pages of ids. Only a copied dictionary comes before the chunk's other values.
   */
  void addDictionary(Values entries, boolean comesLast) {
    add(entries, comesLast || idsOnly ? entries.size() : mostValues);
  }

  private void add(Values values, long mostDistinct) {
    SplitBlockFilter bits = filter(mostDistinct);
    XXHash64 hash = XXHashFactory.safeInstance().hash64();
    byte[] array = values.array();
    boolean floating = type == PhysicalType.FLOAT || type == PhysicalType.DOUBLE;
    ValueOrder order = type == PhysicalType.FLOAT ? ValueOrder.FLOAT : ValueOrder.DOUBLE;
    for (int i = 0; i < values.size(); i++) {
      bits.insert(hash.hash(array, values.offset(i), values.length(i), 0));
      long key = floating ? order.key(array, values.offset(i)) : 1;
      if (key == 0 || key == -1) {
        // The two zeros are equal to a query, but hash differently.
        byte[] otherZero = values.copyOf(i);
        otherZero[otherZero.length - 1] ^= Byte.MIN_VALUE;
        bits.insert(hash.hash(otherZero, 0, otherZero.length, 0));
      }
    }
  }

  private SplitBlockFilter filter(long mostDistinct) {
    if (filter == null) {
      filter = new SplitBlockFilter(mostDistinct, options);
    }
    return filter;
  }

  /** The filter with its header, or null if the chunk gets none. */
  byte @Nullable [] finish() {
    return builds ? filter(0).shrinkAndSerialize() : carried;
  }
}

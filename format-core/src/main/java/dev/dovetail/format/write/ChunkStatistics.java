package dev.dovetail.format.write;

import dev.dovetail.format.meta.Bounds;
import dev.dovetail.format.meta.ChunkExtras;
import dev.dovetail.format.meta.ChunkLocation;
import dev.dovetail.format.meta.ColumnIndex;
import dev.dovetail.format.meta.ColumnIndex.BoundaryOrder;
import dev.dovetail.format.meta.Statistics;
import dev.dovetail.format.read.InputChunk;
import dev.dovetail.format.read.StoredPage;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.LogicalType;
import dev.dovetail.format.schema.ValueOrder;
import dev.dovetail.format.spi.ChunkPlan;
import dev.dovetail.format.spi.Piece;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Combines what is known of a chunk's pages and inputs into its statistics and column index. */
final class ChunkStatistics {
  private static final int LONGEST_INDEX_BOUND = 64;

  private final Column column;
  private final boolean needsMetrics;
  private final boolean withheld;
  private final boolean signedUuids;
  private final List<Statistics> pages = new ArrayList<>();
  private final Statistics ofInputs;
  private final ChunkExtras extras;
  private final boolean mustMeasure;

  ChunkStatistics(ChunkPlan plan) {
    column = plan.column();
    needsMetrics = plan.format().options().needsMetrics();
    withheld = plan.format().options().statistics() == ColumnOptions.StatisticsUse.NEVER;
    signedUuids =
        plan.format().options().boundsFitSignedReaders()
            && column.leaf().logicalType() == LogicalType.Simple.UUID;
    Statistics merged = Statistics.EMPTY;
    ChunkExtras allExtras = null;
    boolean anyIndex = false;
    boolean anyBounds = false;
    boolean anyNullCount = false;
    for (Piece piece : plan.pieces()) {
      Statistics known = Statistics.UNKNOWN;
      ChunkExtras own = ChunkExtras.NONE;
      if (piece instanceof Piece.Slice slice) {
        InputChunk chunk = slice.chunk();
        ChunkLocation location = chunk.metadata().location();
        anyIndex |=
            location.columnIndex() != null
                || (column.isRepeated() && location.offsetIndex() != null);
        anyBounds |= chunk.statistics().bounds() != null;
        anyNullCount |=
            chunk.statistics().nullCount() >= 0 && chunk.column().maxDefinitionLevel() > 0;
        boolean unchanged =
            slice.isWholeChunk()
                && chunk.column().hasSameValuesAs(column)
                && chunk.column().hasSameLevelsAs(column);
        known = unchanged ? chunk.statistics() : known;
        own = chunk.metadata().extras();
        own = unchanged ? own : new ChunkExtras(null, own.geospatial(), own.keyValues());
      } else {
        // Made-up values come without a page to copy, so the other pages may as well be measured
        // too.
        anyIndex = true;
      }
      merged = merged.merge(known, column.order());
      allExtras = allExtras == null ? own : allExtras.merge(own);
    }
    ofInputs = merged;
    extras = Objects.requireNonNull(allExtras);
    // One input without an index, or without statistics, must not cost the others theirs.
    mustMeasure =
        anyIndex
            || (anyBounds && !merged.boundsKnown())
            || (anyNullCount && merged.nullCount() < 0)
            || (needsMetrics && !isComplete(merged));
  }

  /** Whether a copied page that lacks statistics has to be decoded to find them. */
  boolean mustMeasure() {
    return mustMeasure;
  }

  boolean isComplete(StoredPage page) {
    boolean nothingToFind =
        column.order() == ValueOrder.NONE && !needsMetrics && ofInputs.nullCount() >= 0;
    return page.rowCount() != StoredPage.UNKNOWN_ROWS
        && (nothingToFind || isComplete(page.statistics()));
  }

  private boolean isComplete(Statistics known) {
    return (known.boundsKnown() || column.order() == ValueOrder.NONE)
        && known.nullCount() >= 0
        && (!needsMetrics || known.nanCount() >= 0);
  }

  /** Whether the inputs' bounds leave so few integers that a full page must repeat most. */
  boolean showsFewValues(ChunkPlan plan) {
    Bounds bounds = ofInputs.bounds();
    ValueOrder order = column.order();
    if (bounds == null || (order != ValueOrder.SIGNED_32 && order != ValueOrder.SIGNED_64)) {
      return false;
    }
    long span = order.key(bounds.max(), 0) - order.key(bounds.min(), 0);
    return span >= 0 && span < plan.format().limits().pageRows() / 2;
  }

  void addPage(Statistics page) {
    pages.add(page);
  }

  ChunkExtras extras() {
    return extras;
  }

  Statistics ofChunk() {
    if (withheld) {
      return Statistics.UNKNOWN;
    }
    Statistics ofPages = Statistics.EMPTY;
    boolean sawNaN = false;
    for (Statistics page : pages) {
      ofPages = ofPages.merge(page, column.order());
      sawNaN |= page.nanCount() > 0;
    }
    // Footers say whether a bound is exact, and do not cut it as short as an index does.
    Statistics best = ofInputs.boundsKnown() && !isExact(ofPages.bounds()) ? ofInputs : ofPages;
    long nans = ofPages.nanCount() >= 0 || sawNaN ? ofPages.nanCount() : ofInputs.nanCount();
    boolean boundsKnown = best.boundsKnown() && !(sawNaN && nans < 0);
    Bounds bounds = best.bounds();
    boundsKnown &= !(signedUuids && bounds != null && bounds.uuidChangesSign());
    return new Statistics(
        boundsKnown,
        boundsKnown && bounds != null
            ? ShortBounds.cut(bounds, column, Measurer.LONGEST_BOUND)
            : null,
        ofPages.nullCount() >= 0 ? ofPages.nullCount() : ofInputs.nullCount(),
        nans);
  }

  private static boolean isExact(@Nullable Bounds bounds) {
    return bounds != null
        && bounds.minExactness() == Bounds.Exactness.EXACT
        && bounds.maxExactness() == Bounds.Exactness.EXACT;
  }

  /** Null if a page's statistics are not known, or if it holds a NaN. */
  @Nullable ColumnIndex columnIndex() {
    ValueOrder order = column.order();
    if (withheld || order == ValueOrder.NONE || ofInputs.nanCount() > 0) {
      return null;
    }
    List<Statistics> entries = new ArrayList<>(pages.size());
    boolean ascending = true;
    boolean descending = true;
    Bounds previous = null;
    for (Statistics page : pages) {
      if (!page.boundsKnown() || page.nullCount() < 0 || page.nanCount() > 0) {
        return null;
      }
      Bounds bounds = page.bounds();
      if (bounds != null) {
        bounds = ShortBounds.cut(bounds, column, LONGEST_INDEX_BOUND);
        if (previous != null) {
          int low = order.compare(previous.min(), bounds.min());
          int high = order.compare(previous.max(), bounds.max());
          ascending &= low <= 0 && high <= 0;
          descending &= low >= 0 && high >= 0;
        }
        previous = bounds;
      }
      entries.add(new Statistics(true, bounds, page.nullCount(), page.nanCount()));
    }
    return new ColumnIndex(
        entries,
        ascending
            ? BoundaryOrder.ASCENDING
            : descending ? BoundaryOrder.DESCENDING : BoundaryOrder.UNORDERED);
  }
}

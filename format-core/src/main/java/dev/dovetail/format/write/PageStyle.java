package dev.dovetail.format.write;

import dev.dovetail.format.internal.encoding.BitPacking;
import dev.dovetail.format.internal.encoding.DictionaryIds;
import dev.dovetail.format.internal.encoding.Hybrid;
import dev.dovetail.format.internal.encoding.ValueEncoder;
import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.meta.Encoding;
import dev.dovetail.format.meta.PageHeader;
import dev.dovetail.format.meta.PageType;
import dev.dovetail.format.read.ChunkLayout;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.spi.ChunkFormat;
import dev.dovetail.format.spi.ChunkPlan;
import dev.dovetail.format.spi.Piece;
import dev.dovetail.format.values.Batch;
import dev.dovetail.format.values.Dictionary;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The page format and encodings of a chunk's new pages, and the encoding of a page in them. */
record PageStyle(PageType type, Encoding idEncoding, Encoding valueEncoding, boolean favoursSize) {

  /**
   * Follows the inputs unless told otherwise, so that no encoding appears that they did not have.
   */
  static PageStyle of(ChunkPlan plan) {
    ChunkFormat format = plan.format();
    WriterVersion asked = format.writerVersion();
    PageType type = asked == null ? null : asked.pageType();
    Encoding ids = null;
    Map<Encoding, Long> weights = new EnumMap<>(Encoding.class);
    for (Piece piece : plan.pieces()) {
      for (Piece.Slice slice : piece.models()) {
        ChunkLayout layout = slice.chunk().layout();
        type = type == null ? layout.pageTypes().iterator().next() : type;
        for (Encoding encoding :
            layout.pageTypes().contains(type) ? layout.encodings() : Set.<Encoding>of()) {
          if (encoding.usesDictionary()) {
            ids = ids == null ? encoding : ids;
          } else if (format.allows(encoding) && encoding.appliesTo(plan.column().type())) {
            weights.put(encoding, weights.getOrDefault(encoding, 0L) + slice.rowCount());
          }
        }
      }
    }
    type = type == null ? PageType.DATA_PAGE : type;
    // One name for ids in a whole chunk: with both, parquet-java stops filtering by the dictionary.
    ids =
        ids != null
            ? ids
            : type == PageType.DATA_PAGE ? Encoding.PLAIN_DICTIONARY : Encoding.RLE_DICTIONARY;
    return new PageStyle(type, ids, valueEncoding(plan, weights), format.forcedEncoding() != null);
  }

  private static Encoding valueEncoding(ChunkPlan plan, Map<Encoding, Long> weights) {
    ChunkFormat format = plan.format();
    Encoding forced = format.forcedEncoding();
    if (forced != null) {
      return forced.usesDictionary() ? Encoding.PLAIN : forced;
    }
    if (!weights.isEmpty()) {
      return Collections.max(weights.entrySet(), Map.Entry.comparingByValue()).getKey();
    }
    Encoding usualInV2 =
        switch (plan.column().type()) {
          case BOOLEAN -> Encoding.RLE;
          case INT32, INT64 -> Encoding.DELTA_BINARY_PACKED;
          case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> Encoding.DELTA_BYTE_ARRAY;
          case INT96, FLOAT, DOUBLE -> Encoding.PLAIN;
        };
    return format.writerVersion() == WriterVersion.V2 && format.allows(usualInV2)
        ? usualInV2
        : Encoding.PLAIN;
  }

  PageHeader dictionaryHeader(int entries) {
    return PageHeader.unframed(
        PageType.DICTIONARY_PAGE,
        idEncoding == Encoding.PLAIN_DICTIONARY ? idEncoding : Encoding.PLAIN,
        entries,
        PageHeader.V1.RLE);
  }

  /** Writes a page's uncompressed body into empty {@code out}, and returns its header. */
  PageHeader encode(Column column, Batch page, int rows, ValueEncoder encoder, ByteBuilder out) {
    int count = page.levelCount();
    addLevels(page.repetitionLevels(), count, column.maxRepetitionLevel(), out);
    int repetitionBytes = out.size();
    addLevels(
        page.hasNulls() ? page.definitionLevels() : null, count, column.maxDefinitionLevel(), out);
    PageHeader.Levels levels =
        type == PageType.DATA_PAGE
            ? PageHeader.V1.RLE
            : new PageHeader.V2(
                count - page.valueCount(),
                rows,
                repetitionBytes,
                out.size() - repetitionBytes,
                true);
    Dictionary dictionary = page.dictionary();
    if (dictionary == null) {
      encoder.encode(valueEncoding, column.type(), page.values(), out);
    } else {
      DictionaryIds.encode(page.ids(), page.valueCount(), dictionary.entries().size(), out);
    }
    return PageHeader.unframed(
        type, dictionary == null ? valueEncoding : idEncoding, count, levels);
  }

  /** Null stands for levels that are all at the maximum. */
  private void addLevels(int @Nullable [] levels, int count, int maxLevel, ByteBuilder out) {
    if (maxLevel == 0) {
      return;
    }
    int start = type == PageType.DATA_PAGE ? out.beginLengthPrefix() : 0;
    if (levels == null) {
      Hybrid.addRun(maxLevel, count, BitPacking.widthOf(maxLevel), out);
    } else if (favoursSize) {
      Hybrid.encodeSmallest(levels, count, BitPacking.widthOf(maxLevel), out);
    } else {
      Hybrid.encode(levels, count, BitPacking.widthOf(maxLevel), out);
    }
    if (type == PageType.DATA_PAGE) {
      out.endLengthPrefix(start);
    }
  }
}

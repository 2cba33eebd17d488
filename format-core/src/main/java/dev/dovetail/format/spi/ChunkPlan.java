package dev.dovetail.format.spi;

import dev.dovetail.format.meta.Encoding;
import dev.dovetail.format.read.ChunkLayout;
import dev.dovetail.format.read.InputChunk;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.write.WriterVersion;
import java.util.EnumSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One output chunk: its column, its format and the pieces that it is made of, in order.
 *
 * @param keptWhole whether its row group is one input row group that is large enough as it is
 */
public record ChunkPlan(Column column, ChunkFormat format, List<Piece> pieces, boolean keptWhole) {

  /** Whether a chunk's pages have to be compressed anew. */
  public boolean mustRecompress(InputChunk chunk) {
    return !format.compression().isMetBy(chunk.metadata().codec(), chunk.file().footer());
  }

  /** Why a piece has to be decoded; null if it is a slice whose pages can be used as they are. */
  public @Nullable String whyDecode(Piece piece) {
    if (piece instanceof Piece.Gathered) {
      return "rows are reordered";
    }
    if (!(piece instanceof Piece.Slice slice)) {
      return piece instanceof Piece.Nulled
          ? "the column becomes null in some rows"
          : piece instanceof Piece.Coalesced
              ? "the column's nulls are filled in"
              : "the input lacks the column";
    }
    Column stored = slice.chunk().column();
    ChunkLayout layout = slice.chunk().layout();
    if (!stored.hasSameValuesAs(column)) {
      return "the column's type is widened";
    }
    if (!stored.hasSameLevelsAs(column)) {
      return "the column becomes optional, or required";
    }
    if (format.forcedEncoding() != null) {
      return "other encodings are tried";
    }
    WriterVersion version = format.writerVersion();
    if (version != null && !layout.pageTypes().equals(EnumSet.of(version.pageType()))) {
      return "pages are converted to " + version;
    }
    for (Encoding encoding : layout.encodings()) {
      if (!format.allows(encoding)) {
        return "the output may not use " + encoding;
      }
    }
    return layout.pageFault();
  }
}

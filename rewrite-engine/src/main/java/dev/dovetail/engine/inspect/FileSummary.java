package dev.dovetail.engine.inspect;

import dev.dovetail.format.io.ByteRange;
import dev.dovetail.format.io.SourceFile;
import dev.dovetail.format.meta.ChunkMetadata;
import dev.dovetail.format.meta.Codec;
import dev.dovetail.format.meta.Footer;
import dev.dovetail.format.meta.RowGroup;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One file. What its pages, indexes and bloom filters leave of its bytes is mostly its footer. */
public record FileSummary(
    String name,
    long bytes,
    long indexBytes,
    long bloomFilterBytes,
    Set<Codec> codecs,
    @Nullable String createdBy,
    List<RowGroupSummary> rowGroups) {
  /** The bytes are those of its stored pages. */
  public record RowGroupSummary(long rows, long bytes) {}

  static FileSummary of(SourceFile file, Footer footer) {
    long indexBytes = 0;
    long bloomFilterBytes = 0;
    Set<Codec> codecs = EnumSet.noneOf(Codec.class);
    List<RowGroupSummary> groups = new ArrayList<>();
    for (RowGroup group : footer.rowGroups()) {
      groups.add(new RowGroupSummary(group.rowCount(), group.storedSize()));
      for (ChunkMetadata chunk : group.chunks()) {
        indexBytes +=
            length(chunk.location().columnIndex()) + length(chunk.location().offsetIndex());
        bloomFilterBytes += length(chunk.location().bloomFilter());
        codecs.add(chunk.codec());
      }
    }
    return new FileSummary(
        file.name(),
        file.length(),
        indexBytes,
        bloomFilterBytes,
        codecs,
        footer.createdBy(),
        groups);
  }

  private static long length(@Nullable ByteRange range) {
    return range == null ? 0 : range.length();
  }

  public long rows() {
    return rowGroups.stream().mapToLong(RowGroupSummary::rows).sum();
  }

  public long pageBytes() {
    return rowGroups.stream().mapToLong(RowGroupSummary::bytes).sum();
  }

  public long footerBytes() {
    return Math.max(0, bytes - pageBytes() - indexBytes - bloomFilterBytes);
  }
}

package dev.dovetail.format.spi;

import dev.dovetail.format.meta.Compression;
import dev.dovetail.format.meta.Encoding;
import dev.dovetail.format.write.ColumnOptions;
import dev.dovetail.format.write.PageLimits;
import dev.dovetail.format.write.WriterVersion;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How the pages of an output chunk must look.
 *
 * @param writerVersion null to let pages keep theirs
 * @param forcedEncoding the one encoding to use, or null to choose; a dictionary may still overflow
 */
public record ChunkFormat(
    Compression compression,
    PageLimits limits,
    @Nullable WriterVersion writerVersion,
    Set<Encoding> forbiddenEncodings,
    @Nullable Encoding forcedEncoding,
    ColumnOptions options) {

  public boolean allows(Encoding encoding) {
    if (encoding.usesDictionary()) {
      return options.dictionary() != ColumnOptions.DictionaryUse.NEVER;
    }
    return encoding == Encoding.PLAIN
        || (writerVersion != WriterVersion.V1 && !forbiddenEncodings.contains(encoding));
  }

  public ChunkFormat withForcedEncoding(Encoding encoding) {
    return new ChunkFormat(
        compression, limits, writerVersion, forbiddenEncodings, encoding, options);
  }
}

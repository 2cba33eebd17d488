package dev.dovetail.bench.data;

import java.util.Locale;

/**
 * A folder of generated Snappy files, each of one row group.
 *
 * @param writerVersion Parquet's writer version, 1 or 2
 */
public record Dataset(Kind kind, long rows, int files, int writerVersion) {
  /** What the rows hold. */
  public enum Kind {
    STORE_SALES,
    TEXT,
    NESTED,
    WIDE;

    public String label() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  public String name() {
    return kind.label() + "-" + rows + "-rows-" + files + "-files-v" + writerVersion;
  }
}

package dev.dovetail.format.write;

import java.io.Serializable;

/**
 * The sizes at which a new page is cut, and at which a dictionary stops growing.
 *
 * @param busyDictionaryBytes the limit while the entries are each used many times, since stopping
 *     early could then make a merged column many times larger than its inputs
 */
public record PageLimits(int pageBytes, int pageRows, int dictionaryBytes, int busyDictionaryBytes)
    implements Serializable {
  /** Iceberg's defaults, and room for busy dictionaries. */
  public static final PageLimits DEFAULT = new PageLimits(1 << 20, 20_000, 2 << 20, 32 << 20);

  public PageLimits {
    if (pageBytes <= 0 || pageRows <= 0 || dictionaryBytes <= 0 || busyDictionaryBytes <= 0) {
      throw new IllegalArgumentException("page and dictionary limits must be above zero");
    }
  }

  /** With one limit for all dictionaries. */
  public PageLimits(int pageBytes, int pageRows, int dictionaryBytes) {
    this(pageBytes, pageRows, dictionaryBytes, dictionaryBytes);
  }
}

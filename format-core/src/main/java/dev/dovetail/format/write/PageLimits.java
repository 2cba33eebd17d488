package dev.dovetail.format.write;

/** The sizes at which a new page is cut, and at which a dictionary stops growing. */
public record PageLimits(int pageBytes, int pageRows, int dictionaryBytes) {
  /** Iceberg's defaults. */
  public static final PageLimits DEFAULT = new PageLimits(1 << 20, 20_000, 2 << 20);

  public PageLimits {
    if (pageBytes <= 0 || pageRows <= 0 || dictionaryBytes <= 0) {
      throw new IllegalArgumentException("page and dictionary limits must be above zero");
    }
  }
}

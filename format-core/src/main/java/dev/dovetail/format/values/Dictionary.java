package dev.dovetail.format.values;

/**
 * The entries that ids point to. Whoever translates them does so once for each instance, so the
 * entries must not change while an instance is in use.
 */
public final class Dictionary {
  private final Values entries;
  private final long valuesCovered;

  /**
   * @param valuesCovered about how many values will be written with these entries
   */
  public Dictionary(Values entries, long valuesCovered) {
    this.entries = entries;
    this.valuesCovered = valuesCovered;
  }

  public Values entries() {
    return entries;
  }

  public long valuesCovered() {
    return valuesCovered;
  }
}

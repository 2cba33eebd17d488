package dev.dovetail.engine.inspect;

/**
 * What a reader of all columns must touch for a filter, after each way of skipping in turn.
 *
 * @param all the data, before any skipping
 * @param afterListing the files that partition values and a table's manifests leave
 * @param afterBounds the row groups that their least and greatest values and null counts leave
 * @param afterDictionaries those that dictionaries and bloom filters leave too. This is what a
 *     reader without page indexes reads, such as Iceberg's
 * @param afterPageIndexes the pages that their bounds leave. This is what parquet-java reads
 * @param filesLeftOut how many files are in no count, since they are not readable Parquet
 */
public record ProbeResult(
    Reach all,
    Reach afterListing,
    Reach afterBounds,
    Reach afterDictionaries,
    Reach afterPageIndexes,
    long filesLeftOut) {
  static final ProbeResult NOTHING =
      new ProbeResult(Reach.NONE, Reach.NONE, Reach.NONE, Reach.NONE, Reach.NONE, 0);

  /**
   * A part of the data.
   *
   * @param pages data pages
   * @param bytes of those pages and their dictionaries, as stored
   */
  public record Reach(long files, long rowGroups, long pages, long rows, long bytes) {
    static final Reach NONE = new Reach(0, 0, 0, 0, 0);

    Reach plus(Reach other) {
      return new Reach(
          files + other.files,
          rowGroups + other.rowGroups,
          pages + other.pages,
          rows + other.rows,
          bytes + other.bytes);
    }

    Reach inFiles(long count) {
      return new Reach(count, rowGroups, pages, rows, bytes);
    }
  }

  ProbeResult plus(ProbeResult other) {
    return new ProbeResult(
        all.plus(other.all),
        afterListing.plus(other.afterListing),
        afterBounds.plus(other.afterBounds),
        afterDictionaries.plus(other.afterDictionaries),
        afterPageIndexes.plus(other.afterPageIndexes),
        filesLeftOut + other.filesLeftOut);
  }
}

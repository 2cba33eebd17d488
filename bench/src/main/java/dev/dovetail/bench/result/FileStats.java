package dev.dovetail.bench.result;

/** A set of files, as DuckDB sees it. A scan reads and hashes every value. */
public record FileStats(int files, long rowGroups, long bytes, double scanSeconds) {
  public double sizeAgainst(FileStats other) {
    return (double) bytes / other.bytes;
  }
}

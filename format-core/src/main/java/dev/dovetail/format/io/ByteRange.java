package dev.dovetail.format.io;

/** A stretch of a file. */
public record ByteRange(long offset, long length) {
  public long end() {
    return offset + length;
  }

  public boolean contains(long start, long count) {
    return start >= offset && count >= 0 && count <= end() - start;
  }
}

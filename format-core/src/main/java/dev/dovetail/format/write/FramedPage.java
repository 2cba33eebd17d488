package dev.dovetail.format.write;

import dev.dovetail.format.meta.PageHeader;
import java.util.List;

/** A page as it will be stored. */
record FramedPage(PageHeader header, int headerLength, List<Segment> segments) {
  int size() {
    return headerLength + header.storedSize();
  }

  long uncompressedSize() {
    return (long) headerLength + header.uncompressedSize();
  }
}

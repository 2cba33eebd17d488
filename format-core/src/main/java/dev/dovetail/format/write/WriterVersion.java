package dev.dovetail.format.write;

import dev.dovetail.format.meta.PageType;

/** Parquet's writer versions, each a page format with its usual encodings. */
public enum WriterVersion {
  /** V1 pages, with plain and dictionary encodings alone. */
  V1,
  /** V2 pages, with delta encodings and RLE booleans where no dictionary is used. */
  V2;

  public PageType pageType() {
    return this == V1 ? PageType.DATA_PAGE : PageType.DATA_PAGE_V2;
  }
}

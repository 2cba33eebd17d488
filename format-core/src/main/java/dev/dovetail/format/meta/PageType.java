package dev.dovetail.format.meta;

/** The kinds of page, in the order of the specification. */
public enum PageType {
  DATA_PAGE,
  INDEX_PAGE,
  DICTIONARY_PAGE,
  DATA_PAGE_V2
}

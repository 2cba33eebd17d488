package dev.dovetail.format.meta;

/** The kinds of page. */
public enum PageType {
  DATA_PAGE,
  INDEX_PAGE,
  DICTIONARY_PAGE,
  DATA_PAGE_V2
}

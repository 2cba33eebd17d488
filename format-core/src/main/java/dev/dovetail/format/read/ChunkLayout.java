package dev.dovetail.format.read;

import dev.dovetail.format.meta.ChunkMetadata;
import dev.dovetail.format.meta.Encoding;
import dev.dovetail.format.meta.PageHeader;
import dev.dovetail.format.meta.PageType;
import dev.dovetail.format.schema.Column;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a chunk's data pages are like, which is what a rewriter needs to make an offer.
 *
 * @param encodings of the values, in the order in which they first occur
 * @param dictionaryValues how many of the chunk's levels lie in dictionary-encoded pages
 * @param pageFault why no page may be copied, or null
 * @param chunkFault why the pages may not stay together as they are, or null
 */
public record ChunkLayout(
    Set<PageType> pageTypes,
    Set<Encoding> encodings,
    int pageCount,
    long dictionaryValues,
    @Nullable String pageFault,
    @Nullable String chunkFault) {
  private static final String CHAINED_PAGES =
      "its writer let DELTA_BYTE_ARRAY pages depend on each other";

  static ChunkLayout ofPages(List<StoredPage> pages, Column column, WriterTrust trust) {
    Set<PageType> types = EnumSet.noneOf(PageType.class);
    Set<Encoding> encodings = new LinkedHashSet<>(4);
    long dictionaryValues = 0;
    boolean leftDictionary = false;
    String pageFault = null;
    String chunkFault = null;
    for (StoredPage page : pages) {
      PageHeader header = page.header();
      types.add(header.type());
      encodings.add(header.encoding());
      if (!page.usesDictionary()) {
        leftDictionary = true;
      } else {
        dictionaryValues += header.valueCount();
        chunkFault =
            leftDictionary
                ? "dictionary ids follow a plain page, which Spark misreads"
                : chunkFault;
      }
      if (header.levels() instanceof PageHeader.V1 v1 && hasLegacyLevels(v1, column)) {
        pageFault = "its levels are BIT_PACKED, which readers disagree on";
      }
    }
    return new ChunkLayout(
        types,
        encodings,
        pages.size(),
        dictionaryValues,
        isChained(encodings, trust) ? CHAINED_PAGES : pageFault,
        chunkFault);
  }

  /** Levels that a column cannot have are labelled BIT_PACKED too, and take no bytes. */
  private static boolean hasLegacyLevels(PageHeader.V1 levels, Column column) {
    return (column.isRepeated() && levels.repetitionEncoding() != Encoding.RLE)
        || (column.maxDefinitionLevel() > 0 && levels.definitionEncoding() != Encoding.RLE);
  }

  /** A guess, for a dry run. */
  static ChunkLayout ofFooter(ChunkMetadata chunk, Column column, WriterTrust trust) {
    Set<PageType> types = EnumSet.noneOf(PageType.class);
    Set<Encoding> encodings = new LinkedHashSet<>();
    int pageCount = 0;
    for (ChunkMetadata.PageCount count : chunk.pageCounts()) {
      if (count.type() != PageType.DICTIONARY_PAGE) {
        types.add(count.type());
        encodings.add(count.encoding());
        pageCount += count.count();
      }
    }
    if (pageCount == 0) {
      types.add(PageType.DATA_PAGE);
      chunk.encodings().stream()
          .filter(encoding -> encoding != Encoding.RLE && encoding.appliesTo(column.type()))
          .forEach(encodings::add);
    }
    long dictionaryValues =
        encodings.stream().anyMatch(Encoding::usesDictionary) ? chunk.valueCount() : 0;
    return new ChunkLayout(
        types,
        encodings,
        Math.max(1, pageCount),
        dictionaryValues,
        isChained(encodings, trust) ? CHAINED_PAGES : null,
        null);
  }

  private static boolean isChained(Set<Encoding> encodings, WriterTrust trust) {
    return encodings.contains(Encoding.DELTA_BYTE_ARRAY) && trust.mayChainDeltaPages();
  }

  ChunkLayout withChunkFault(String fault) {
    return new ChunkLayout(pageTypes, encodings, pageCount, dictionaryValues, pageFault, fault);
  }

  ChunkLayout withPageFault(String fault) {
    return new ChunkLayout(pageTypes, encodings, pageCount, dictionaryValues, fault, chunkFault);
  }
}

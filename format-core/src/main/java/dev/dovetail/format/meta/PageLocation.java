package dev.dovetail.format.meta;

/** An entry of an offset index. The size includes the page's header. */
public record PageLocation(long offset, int size, long firstRow) {}

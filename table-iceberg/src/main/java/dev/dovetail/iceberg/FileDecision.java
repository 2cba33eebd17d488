package dev.dovetail.iceberg;

/**
 * Whether a compaction takes a data file, and why.
 *
 * @param reason names no figure of the file's own, so that files can be counted by reason
 */
public record FileDecision(String file, long bytes, boolean picked, String reason) {}

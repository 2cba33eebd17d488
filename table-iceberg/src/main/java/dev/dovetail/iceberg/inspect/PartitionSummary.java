package dev.dovetail.iceberg.inspect;

/**
 * The data files of one partition of one spec.
 *
 * @param partition as in a path, such as {@code day=2024-01-31}; empty for an unpartitioned spec
 * @param rows before deletes are applied
 */
public record PartitionSummary(
    int specId,
    String partition,
    long files,
    long smallFiles,
    long filesWithDeletes,
    long rows,
    long bytes) {}

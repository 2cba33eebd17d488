package dev.dovetail.cli;

import dev.dovetail.iceberg.internal.table.OwnScans;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;

/**
 * A sum over every value of a store_sales table, as Iceberg reads it. The order of rows does not
 * count.
 */
record SalesChecksum(long rows, long sum) {
  static SalesChecksum of(Table table, long snapshotId) {
    long rows = 0;
    long sum = 0;
    try (CloseableIterable<Record> records =
        IcebergGenerics.read(OwnScans.table(table))
            .useSnapshot(snapshotId)
            .reuseContainers()
            .build()) {
      for (Record record : records) {
        rows++;
        sum += hash(record);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new SalesChecksum(rows, sum);
  }

  /** The table's numbers are small enough that no two of a column share a hash code. */
  private static long hash(Record record) {
    long hash = 0;
    for (int i = 0; i < record.size(); i++) {
      Object value = record.get(i);
      hash =
          Long.rotateLeft(
              (hash + (value == null ? Long.MAX_VALUE : value.hashCode())) * 0x9E3779B97F4A7C15L,
              29);
    }
    return hash;
  }

  @Override
  public String toString() {
    return Text.count(rows, "row") + " with the checksum " + HexFormat.of().toHexDigits(sum);
  }
}

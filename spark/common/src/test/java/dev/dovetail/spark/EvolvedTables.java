package dev.dovetail.spark;

import java.io.IOException;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.io.OutputFileFactory;

/** Tables that stock Spark has written, altered and deleted from. */
final class EvolvedTables {
  private EvolvedTables() {}

  /**
   * Files of three schemas and three partition specs, with position deletes or deletion vectors,
   * equality deletes, and a branch {@code audit} that is behind main.
   */
  static void create(Spark spark, String name, int formatVersion) throws IOException {
    String table = "stock.db." + name;
    spark.sql(
        """
        CREATE TABLE %s (id int, region string, ts timestamp, price float, gone string,
          place struct<x: int>, tags array<string>)
        USING iceberg TBLPROPERTIES ('format-version' = '%d', 'write.delete.mode' = 'merge-on-read',
          'write.distribution-mode' = 'none', 'write.spark.fanout.enabled' = 'true')
        """
            .formatted(table, formatVersion));
    String first =
        "int(id), 'r' || (id % 2), timestamp_seconds(1700000000 + id % 3 * 86400 + id), "
            + "float(if(id % 50 = 0, null, id * 7919 % 1000 / 4))";
    String tags = "array_repeat('t' || (id % 5), int(id % 3))";
    insert(spark, table, first + ", 'old', named_struct('x', int(id)), " + tags, 0, 400, 2);

    Table direct = spark.table(name);
    direct.updateSpec().addField("region").commit();
    direct
        .updateSchema()
        .renameColumn("price", "amount")
        .deleteColumn("gone")
        .addColumn("place", "y", org.apache.iceberg.types.Types.StringType.get())
        .commit();
    String second = first + ", named_struct('x', int(id), 'y', 'y' || id), " + tags;
    insert(spark, table, second, 400, 1000, 3);
    spark.sql("DELETE FROM " + table + " WHERE id % 7 = 0");
    direct.refresh();
    direct.manageSnapshots().createBranch("audit").commit();

    direct
        .updateSpec()
        .addField(org.apache.iceberg.expressions.Expressions.bucket("id", 2))
        .commit();
    direct
        .updateSchema()
        .updateColumn("amount", org.apache.iceberg.types.Types.DoubleType.get())
        .addColumn("gone", org.apache.iceberg.types.Types.StringType.get())
        .commit();
    insert(spark, table, second + ", 'new'", 1000, 3000, 5);
    spark.sql("DELETE FROM " + table + " WHERE id % 11 = 0 AND region = 'r0'");
    deleteByKey(spark.table(name), 1, 401, 1001, 2999);
  }

  private static void insert(
      Spark spark, String table, String columns, int from, int to, int tasks) {
    spark.sql(
        "INSERT INTO %s SELECT %s FROM range(%d, %d, 1, %d)"
            .formatted(table, columns, from, to, tasks));
  }

  /**
   * Spark writes no equality deletes. These are of the first spec, so they reach all partitions.
   */
  private static void deleteByKey(Table table, int... ids) throws IOException {
    Schema key = table.schema().select("id");
    PartitionSpec unpartitioned = table.specs().get(0);
    EqualityDeleteWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .deleteFileFormat(FileFormat.PARQUET)
            .equalityDeleteRowSchema(key)
            .equalityFieldIds(new int[] {key.findField("id").fieldId()})
            .build()
            .newEqualityDeleteWriter(
                OutputFileFactory.builderFor(table, 0, 0).build().newOutputFile(),
                unpartitioned,
                null);
    try (writer) {
      for (int id : ids) {
        writer.write(GenericRecord.create(key).copy("id", id));
      }
    }
    DeleteFile deletes = writer.toDeleteFile();
    table.newRowDelta().addDeletes(deletes).commit();
  }
}

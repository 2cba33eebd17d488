package dev.dovetail.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.engine.CompactionResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Spark writes the tables, and must read the same rows from them after a compaction. */
class SparkTablesTest {
  private static final String ALL = "SELECT * FROM $t";
  private static final String MERGE_ON_READ =
      "'write.delete.mode' = 'merge-on-read', 'write.update.mode' = 'merge-on-read'";

  @TempDir Path folder;

  @Test
  void anEvolvedTableReadsTheSameUnderFilters() throws IOException {
    SparkTable table =
        new SparkTable(
                "(id INT NOT NULL, a STRING, b STRING, f FLOAT, price DECIMAL(9, 2), gone STRING,"
                    + " s STRUCT<x: INT>, items ARRAY<STRUCT<old: INT>>)"
                    + " TBLPROPERTIES ('write.parquet.bloom-filter-enabled.column.id' = 'true')")
            .sql(
                """
                INSERT INTO $t SELECT id, 'a' || id, 'b' || id % 3, id / 4, id / 100, 'old',
                  IF(id % 3 = 0, NULL, STRUCT(id)), IF(id % 4 = 0, NULL, ARRAY(STRUCT(id), NULL))
                FROM RANGE(0, 300, 1, 3)
                """,
                "ALTER TABLE $t RENAME COLUMN a TO c",
                "ALTER TABLE $t RENAME COLUMN b TO a",
                "ALTER TABLE $t ALTER COLUMN id TYPE BIGINT",
                "ALTER TABLE $t ALTER COLUMN id DROP NOT NULL",
                "ALTER TABLE $t ALTER COLUMN f TYPE DOUBLE",
                "ALTER TABLE $t ALTER COLUMN price TYPE DECIMAL(20, 2)",
                "ALTER TABLE $t DROP COLUMN gone",
                "ALTER TABLE $t ADD COLUMNS (gone STRING, s.y STRING, items.element.fresh INT)",
                "INSERT INTO $t (id, gone) VALUES (5000000000, 'new')");

    table.assertCompactionKeeps(
        ALL,
        // Without nested columns, the vectorized reader takes over.
        "SELECT id, a, c, f, price, gone FROM $t",
        "SELECT c FROM $t WHERE id = 17",
        "SELECT id FROM $t WHERE gone IS NULL AND price > 2.9");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc"})
  void importedFilesKeepTheirPartitionValuesAndTimestamps(String format) throws IOException {
    // Spark stores the timestamp as INT96 in Parquet, and without a zone in ORC.
    SharedSpark.SESSION
        .sql(
            "SELECT id, CAST(id AS TINYINT) tiny, TIMESTAMP_SECONDS(id * 1000) at, ARRAY(id) items,"
                + " NULLIF('p' || id % 3, 'p0') part FROM RANGE(0, 60, 1, 2)")
        .write()
        .mode("overwrite")
        .partitionBy("part")
        .format(format)
        .save(folder.toString());
    SparkTable table =
        new SparkTable(
                "(id BIGINT, tiny INT, at "
                    + (format.equals("orc") ? "TIMESTAMP_NTZ" : "TIMESTAMP")
                    + ", items ARRAY<BIGINT>, part STRING) PARTITIONED BY (part)")
            .sql(
                "CALL lake.system.add_files('$t', '`" + format + "`.`" + folder + "`')",
                "ALTER TABLE $t RENAME COLUMN id TO key");

    CompactionResult result =
        table.assertCompactionKeeps(
            ALL,
            "SELECT key, at FROM $t WHERE part = 'p1'",
            "SELECT key FROM $t WHERE part IS NULL");

    assertThat(result.after().files()).isEqualTo(3);
  }

  @Test
  void filesAndDeletesOfThreeFormatsBecomeOneParquetFile() throws IOException {
    SparkTable table =
        new SparkTable(
            "(id BIGINT, day DATE, at TIMESTAMP, price DECIMAL(12, 2), m MAP<STRING, INT>)"
                + " TBLPROPERTIES ("
                + MERGE_ON_READ
                + ")");
    int round = 0;
    for (String format : List.of("orc", "avro", "parquet")) {
      table.sql(
          "ALTER TABLE $t SET TBLPROPERTIES ('write.format.default' = '" + format + "')",
          "INSERT INTO $t SELECT id, DATE '1500-03-01' + INT(id), TIMESTAMP_MICROS(id * -999999),"
              + " id / 7, MAP('k', id) FROM RANGE(0, 50, 1, 1)",
          "DELETE FROM $t WHERE id % 7 = " + round++);
    }

    table.assertCompactionKeeps(ALL);

    assertThat(table.rows("SELECT file_format FROM $t.data_files"))
        .containsExactly("{\"file_format\":\"PARQUET\"}");
  }

  @Test
  void lineageAndVariantsSurviveUpdatesAndTwoCompactions() throws IOException {
    String lineage = "SELECT id, n, _row_id, _last_updated_sequence_number FROM $t";
    String variants = "SELECT id, TO_JSON(v) json FROM $t";
    SparkTable table =
        new SparkTable(
                "(id BIGINT, n INT, v VARIANT) TBLPROPERTIES ('format-version' = '3', "
                    + MERGE_ON_READ
                    + ")")
            .sql(
                "INSERT INTO $t SELECT id, 0, PARSE_JSON('{\"a\":' || id || '}') FROM RANGE(0, 90, 1, 3)",
                "UPDATE $t SET n = 1 WHERE id % 10 = 0",
                "DELETE FROM $t WHERE id % 11 = 0");
    table.assertCompactionKeeps(lineage, variants);

    // Iceberg's vectorized reader fails on any file with a shredded variant, Spark's own included.
    table.sql(
        "ALTER TABLE $t SET TBLPROPERTIES ('read.parquet.vectorization.enabled' = 'false')",
        "ALTER TABLE $t SET TBLPROPERTIES ('write.parquet.shred-variants' = 'true')",
        "INSERT INTO $t VALUES (100, 0, PARSE_JSON('{\"a\":[1.5,null],\"b\":\"x\"}')), (101, 0, NULL)",
        "UPDATE $t SET n = 2 WHERE id % 4 = 0");
    table.assertCompactionKeeps(
        lineage,
        variants,
        "SELECT id FROM $t WHERE _row_id = 5",
        lineage + " WHERE _last_updated_sequence_number > 2");

    assertThat(table.rows("SELECT content FROM $t.delete_files")).isEmpty();
    assertThat(table.rows("SELECT file_path FROM $t.data_files"))
        .singleElement()
        .asString()
        .contains("shredded");
  }
}

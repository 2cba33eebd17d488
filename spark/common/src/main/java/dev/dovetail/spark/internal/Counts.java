package dev.dovetail.spark.internal;

import dev.dovetail.engine.CompactionResult;
import org.apache.iceberg.actions.RewriteDataFiles;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** The row that a call returns. */
record Counts(
    long rewrittenFiles,
    long addedFiles,
    long rewrittenBytes,
    long failedFiles,
    long removedDeleteFiles) {
  static final Counts ZERO = new Counts(0, 0, 0, 0, 0);
  static final StructType COLUMNS =
      new StructType()
          .add("rewritten_data_files_count", DataTypes.IntegerType, false)
          .add("added_data_files_count", DataTypes.IntegerType, false)
          .add("rewritten_bytes_count", DataTypes.LongType, false)
          .add("failed_data_files_count", DataTypes.IntegerType, false)
          .add("removed_delete_files_count", DataTypes.IntegerType, false);

  static Counts of(CompactionResult result) {
    return new Counts(
        result.before().files(),
        result.after().files(),
        result.before().bytes(),
        result.failedFiles(),
        result.removedDeleteFiles());
  }

  static Counts of(RewriteDataFiles.Result result) {
    return new Counts(
        result.rewrittenDataFilesCount(),
        result.addedDataFilesCount(),
        result.rewrittenBytesCount(),
        result.failedDataFilesCount(),
        result.removedDeleteFilesCount());
  }

  Counts plus(Counts other) {
    return new Counts(
        rewrittenFiles + other.rewrittenFiles,
        addedFiles + other.addedFiles,
        rewrittenBytes + other.rewrittenBytes,
        failedFiles + other.failedFiles,
        removedDeleteFiles + other.removedDeleteFiles);
  }

  InternalRow row() {
    return new GenericInternalRow(
        new Object[] {
          Math.toIntExact(rewrittenFiles),
          Math.toIntExact(addedFiles),
          rewrittenBytes,
          Math.toIntExact(failedFiles),
          Math.toIntExact(removedDeleteFiles)
        });
  }
}

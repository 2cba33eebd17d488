package dev.dovetail.iceberg.internal.plan;

import dev.dovetail.iceberg.internal.schema.ParquetSchemas;
import java.util.Optional;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.encryption.PlaintextEncryptionManager;
import org.apache.iceberg.transforms.UnknownTransform;

/**
 * What the table's metadata says against rewriting a file. {@code TablePolicy} reads the footer.
 */
public final class Eligibility {
  private static final int NEWEST_FORMAT_VERSION = 3;

  private final Optional<String> tableObstacle;

  public Eligibility(Table table) {
    tableObstacle = obstacle(table);
  }

  public static Optional<String> obstacle(Table table) {
    int version = TableUtil.formatVersion(table);
    if (version > NEWEST_FORMAT_VERSION) {
      return Optional.of(
          "the table has format version "
              + version
              + ", and Dovetail knows those up to "
              + NEWEST_FORMAT_VERSION);
    }
    if (table.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)
        || !(table.encryption() instanceof PlaintextEncryptionManager)) {
      return Optional.of("the table is encrypted, and Dovetail would write it in plaintext");
    }
    for (PartitionField field : table.spec().fields()) {
      if (field.transform() instanceof UnknownTransform) {
        return Optional.of("the partition field " + field.name() + " has an unknown transform");
      }
    }
    return ParquetSchemas.obstacle(table.schema());
  }

  public Optional<String> obstacle(FileScanTask task) {
    DataFile file = task.file();
    if (tableObstacle.isPresent()) {
      return tableObstacle;
    }
    if (file.keyMetadata() != null) {
      return Optional.of("it is encrypted");
    }
    if (task.deletes().stream().anyMatch(deletes -> deletes.keyMetadata() != null)) {
      return Optional.of("one of its delete files is encrypted");
    }
    return Optional.empty();
  }
}

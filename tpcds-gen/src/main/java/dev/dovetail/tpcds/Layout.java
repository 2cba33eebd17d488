package dev.dovetail.tpcds;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * How generated rows are spread over files and encoded.
 *
 * @param files the rows are cut into this many equal runs. Each gives one file or, with a partition
 *     column, one file in each partition that it has rows for
 * @param properties Iceberg's write properties, which a generated table keeps
 */
public record Layout(int files, @Nullable String partitionColumn, Map<String, String> properties) {
  private static final List<String> CODECS =
      List.of("zstd", "snappy", "gzip", "lz4_raw", "uncompressed");

  public Layout {
    if (files < 1) {
      throw new IllegalArgumentException("files must be at least 1, not " + files);
    }
    if (partitionColumn != null && !partitionColumns().contains(partitionColumn)) {
      throw new IllegalArgumentException(
          "cannot partition by '"
              + partitionColumn
              + "'; use one of "
              + String.join(", ", partitionColumns()));
    }
    properties = Map.copyOf(properties);
  }

  /** Unpartitioned zstd files with V1 pages. */
  public static Layout ofFiles(int files) {
    return new Layout(files, null, Map.of()).withCodec("zstd");
  }

  public Layout withCodec(String codec) {
    if (!CODECS.contains(codec)) {
      throw new IllegalArgumentException(
          "cannot generate '" + codec + "' files; use one of " + String.join(", ", CODECS));
    }
    return withProperty(TableProperties.PARQUET_COMPRESSION, codec);
  }

  /** The level for zstd, the one codec whose level Iceberg's writer takes as a number. */
  public Layout withLevel(int level) {
    if (!"zstd".equals(properties.get(TableProperties.PARQUET_COMPRESSION))) {
      throw new IllegalArgumentException("only zstd files can be generated at a level");
    }
    return withProperty(TableProperties.PARQUET_COMPRESSION_LEVEL, Integer.toString(level));
  }

  /** Parquet's writer version, 1 or 2. */
  public Layout withWriterVersion(int version) {
    if (version != 1 && version != 2) {
      throw new IllegalArgumentException("the writer version must be 1 or 2, not " + version);
    }
    return withProperty(TableProperties.PARQUET_PAGE_VERSION, "v" + version);
  }

  /** Partitions by the values of an int column, such as {@code ss_store_sk}. */
  public Layout withPartitionColumn(String column) {
    return new Layout(files, column, properties);
  }

  public Layout withProperty(String key, String value) {
    Map<String, String> all = new HashMap<>(properties);
    all.put(key, value);
    return new Layout(files, partitionColumn, all);
  }

  PartitionSpec spec() {
    return partitionColumn == null
        ? PartitionSpec.unpartitioned()
        : PartitionSpec.builderFor(StoreSales.SCHEMA).identity(partitionColumn).build();
  }

  private static List<String> partitionColumns() {
    return StoreSales.SCHEMA.columns().stream()
        .filter(field -> field.type().typeId() == Type.TypeID.INTEGER)
        .map(Types.NestedField::name)
        .toList();
  }
}

package dev.dovetail.iceberg.internal.table;

import dev.dovetail.engine.WriteOptions;
import dev.dovetail.format.meta.Codec;
import dev.dovetail.format.meta.Compression;
import dev.dovetail.format.meta.Encoding;
import dev.dovetail.format.write.ColumnOptions;
import dev.dovetail.format.write.ColumnOptions.StatisticsUse;
import dev.dovetail.format.write.PageLimits;
import dev.dovetail.format.write.WriterVersion;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/** A table's {@code write.*} properties, as the engine's options. */
public record WriteProperties(Map<String, String> values) {
  private static final Set<Codec> CODECS_WITH_LEVELS = Set.of(Codec.ZSTD, Codec.GZIP, Codec.BROTLI);

  private static final Set<Codec> CODECS_OF_PARQUET_JAVA =
      Set.of(Codec.UNCOMPRESSED, Codec.SNAPPY, Codec.GZIP, Codec.ZSTD);

  /** Iceberg's vectorized Spark reader fails on RLE booleans. */
  private static final Set<Encoding> NOT_IN_V2 = Set.of(Encoding.RLE);

  /** Before Iceberg 1.11 that reader also lacked most of these. */
  private static final Set<Encoding> NOT_IN_V1 =
      Set.of(
          Encoding.RLE,
          Encoding.DELTA_BINARY_PACKED,
          Encoding.DELTA_LENGTH_BYTE_ARRAY,
          Encoding.DELTA_BYTE_ARRAY,
          Encoding.BYTE_STREAM_SPLIT);

  /** The table's options, with the target size of a rewrite option and the caller's changes. */
  public WriteOptions fileOptions(
      @Nullable Long targetFileSize, Consumer<WriteOptions.Builder> overrides) {
    boolean v2 =
        values
            .getOrDefault(
                TableProperties.PARQUET_PAGE_VERSION, TableProperties.PARQUET_PAGE_VERSION_DEFAULT)
            .equalsIgnoreCase("v2");
    WriteOptions.Builder builder =
        WriteOptions.builder()
            .targetFileSize(
                targetFileSize != null
                    ? targetFileSize
                    : read(
                        TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
                        Long::valueOf,
                        TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT))
            .rowGroupSize(
                read(
                    TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES,
                    Long::valueOf,
                    (long) TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES_DEFAULT))
            .pageLimits(
                new PageLimits(
                    read(
                        TableProperties.PARQUET_PAGE_SIZE_BYTES,
                        Integer::valueOf,
                        TableProperties.PARQUET_PAGE_SIZE_BYTES_DEFAULT),
                    read(
                        TableProperties.PARQUET_PAGE_ROW_LIMIT,
                        Integer::valueOf,
                        TableProperties.PARQUET_PAGE_ROW_LIMIT_DEFAULT),
                    read(
                        TableProperties.PARQUET_DICT_SIZE_BYTES,
                        Integer::valueOf,
                        TableProperties.PARQUET_DICT_SIZE_BYTES_DEFAULT),
                    read(
                        TableProperties.PARQUET_DICT_SIZE_BYTES,
                        Integer::valueOf,
                        PageLimits.DEFAULT.busyDictionaryBytes())))
            .writerVersion(v2 ? WriterVersion.V2 : WriterVersion.V1);
    overrides.accept(builder);
    WriteOptions asked = builder.build();
    if (targetFileSize != null && targetFileSize != asked.targetFileSize()) {
      throw new IllegalArgumentException(
          "the target file size is given twice, as "
              + targetFileSize
              + " and "
              + asked.targetFileSize()
              + " bytes");
    }
    Set<Encoding> forbidden = new HashSet<>(v2 ? NOT_IN_V2 : NOT_IN_V1);
    if (!v2
        && (asked.writerVersion() == WriterVersion.V2
            || !Collections.disjoint(asked.extraEncodings(), forbidden))) {
      throw new IllegalArgumentException(
          "not every reader of a table takes V2 pages and their encodings; if yours do, set the table property "
              + TableProperties.PARQUET_PAGE_VERSION
              + " to v2");
    }
    Compression chosen = asked.compression();
    if (chosen != null
        && chosen.codec() == Codec.BROTLI
        && !"brotli".equalsIgnoreCase(values.get(TableProperties.PARQUET_COMPRESSION))) {
      throw new IllegalArgumentException(
          "Iceberg's Java readers, Spark's among them, need an extra codec for brotli; if yours have it, set the table property "
              + TableProperties.PARQUET_COMPRESSION
              + " to brotli");
    }
    // Without the property each engine has a default of its own, so the inputs' codec is kept.
    if (asked.compression() == null && values.containsKey(TableProperties.PARQUET_COMPRESSION)) {
      builder.compression(compression());
    }
    forbidden.addAll(asked.forbiddenEncodings());
    return builder.forbiddenEncodings(forbidden).build();
  }

  /** The other way, for files that Iceberg's writer makes. It holds a row group in memory. */
  public static Map<String, String> forIcebergsWriter(WriteOptions options, long memory) {
    Compression asked = options.compression();
    Map<String, String> properties = new HashMap<>();
    Codec codec =
        asked != null && CODECS_OF_PARQUET_JAVA.contains(asked.codec())
            ? asked.codec()
            : Codec.ZSTD;
    properties.put(TableProperties.PARQUET_COMPRESSION, codec.name());
    properties.put(
        TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES,
        Long.toString(Math.min(options.rowGroupSize(), Math.min(memory, Integer.MAX_VALUE))));
    properties.put(
        TableProperties.PARQUET_PAGE_SIZE_BYTES,
        Integer.toString(options.pageLimits().pageBytes()));
    properties.put(
        TableProperties.PARQUET_PAGE_ROW_LIMIT, Integer.toString(options.pageLimits().pageRows()));
    return properties;
  }

  private Compression compression() {
    Compression codec =
        read(TableProperties.PARQUET_COMPRESSION, Compression::parse, Compression.of(Codec.ZSTD));
    String level = values.get(TableProperties.PARQUET_COMPRESSION_LEVEL);
    // Hadoop's gzip takes names such as BEST_SPEED, which leave the pages as they are.
    if (level == null || !level.matches("-?\\d+") || !CODECS_WITH_LEVELS.contains(codec.codec())) {
      return codec;
    }
    return read(
        TableProperties.PARQUET_COMPRESSION_LEVEL,
        text -> new Compression(codec.codec(), Integer.valueOf(text)),
        codec);
  }

  /**
   * The options of the leaf with this full name, which may be one that manifests have metrics for.
   */
  public ColumnOptions columnOptions(String name, boolean measured) {
    boolean dictionary =
        flag(
            TableProperties.PARQUET_DICT_ENCODING_ENABLED_COLUMN_PREFIX + name,
            flag("parquet.enable.dictionary", true));
    ColumnOptions.BloomFilterOptions bloomFilter = null;
    if (flag(TableProperties.PARQUET_BLOOM_FILTER_COLUMN_ENABLED_PREFIX + name, false)) {
      bloomFilter =
          new ColumnOptions.BloomFilterOptions(
              read(
                  TableProperties.PARQUET_BLOOM_FILTER_COLUMN_FPP_PREFIX + name,
                  Double::valueOf,
                  TableProperties.PARQUET_BLOOM_FILTER_COLUMN_FPP_DEFAULT),
              read(
                  TableProperties.PARQUET_BLOOM_FILTER_MAX_BYTES,
                  Integer::valueOf,
                  TableProperties.PARQUET_BLOOM_FILTER_MAX_BYTES_DEFAULT),
              read(
                  TableProperties.PARQUET_BLOOM_FILTER_COLUMN_NDV_PREFIX + name,
                  Long::valueOf,
                  0L));
    }
    StatisticsUse statistics = measured ? StatisticsUse.ALWAYS : StatisticsUse.AS_INPUTS;
    if (!flag(TableProperties.PARQUET_COLUMN_STATS_ENABLED_PREFIX + name, true)) {
      statistics = StatisticsUse.NEVER;
    }
    return new ColumnOptions(
        dictionary ? ColumnOptions.DictionaryUse.WHERE_IT_PAYS : ColumnOptions.DictionaryUse.NEVER,
        bloomFilter,
        false,
        statistics,
        true);
  }

  private boolean flag(String key, boolean otherwise) {
    return PropertyUtil.propertyAsBoolean(values, key, otherwise);
  }

  private <T> T read(String key, Function<String, T> parse, T otherwise) {
    String text = values.get(key);
    try {
      return text == null ? otherwise : parse.apply(text);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "cannot use the table property " + key + "=" + text + ": " + e.getMessage(), e);
    }
  }
}

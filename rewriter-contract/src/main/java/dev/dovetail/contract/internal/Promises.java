package dev.dovetail.contract.internal;

import dev.dovetail.contract.internal.data.Cell;
import dev.dovetail.contract.internal.data.PlainValues;
import dev.dovetail.contract.internal.data.Table;
import dev.dovetail.contract.internal.io.FileLayout;
import dev.dovetail.contract.internal.io.ParquetJavaReader;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.format.meta.Compression;
import dev.dovetail.format.write.ColumnOptions;
import dev.dovetail.format.write.WriterVersion;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/**
 * What an output must have, beyond true metadata: the format asked for, and no less than its
 * inputs.
 */
final class Promises {
  private static final Set<Encoding> V1_ENCODINGS =
      EnumSet.of(Encoding.PLAIN, Encoding.PLAIN_DICTIONARY, Encoding.RLE_DICTIONARY);

  private final Scenario job;
  private final boolean allDecoded;
  private final List<FileLayout> inputs = new ArrayList<>();

  Promises(Scenario job, boolean allDecoded, List<Path> inputFiles) throws IOException {
    this.job = job;
    this.allDecoded = allDecoded;
    for (Path file : inputFiles) {
      inputs.add(FileLayout.of(file));
    }
  }

  List<String> unmetBy(Path output) throws IOException {
    FileLayout layout = FileLayout.of(output);
    List<Table> groups = ParquetJavaReader.rowGroups(output);
    Set<String> unmet = new LinkedHashSet<>();
    for (int group = 0; group < groups.size(); group++) {
      Table rows = groups.get(group);
      for (int column = 0; column < rows.columns().size(); column++) {
        ColumnChunk chunk = layout.chunks(column).get(group);
        Map<String, Boolean> kept = metadata(chunk, rows, column);
        kept.putAll(format(chunk, layout.pages(chunk)));
        kept.forEach(
            (promise, holds) -> {
              if (!holds) {
                unmet.add(chunk.meta_data.path_in_schema + " lacks " + promise);
              }
            });
      }
    }
    return List.copyOf(unmet);
  }

  private Map<String, Boolean> metadata(ColumnChunk chunk, Table rows, int column) {
    PrimitiveType type = rows.schema().getColumns().get(column).getPrimitiveType();
    List<Binary> values =
        rows.columns().get(column).stream().map(Cell::value).filter(Objects::nonNull).toList();
    // A piece of a chunk with NaN inherits the doubt, unless it is decoded.
    List<Cell> suspects =
        allDecoded ? rows.columns().get(column) : job.storedRows().columns().get(column);
    boolean boundable =
        PlainValues.isOrdered(type)
            && suspects.stream()
                .map(Cell::value)
                .noneMatch(value -> value != null && PlainValues.isNaN(type, value));
    boolean wantsFilter =
        job.columnOptions().bloomFilter() != null
            || allInputs(column, input -> input.meta_data.isSetBloom_filter_offset());
    Map<String, Boolean> kept = new LinkedHashMap<>();
    kept.put("an offset index", isCarried(chunk, column, ColumnChunk::isSetOffset_index_offset));
    kept.put(
        "a column index",
        !boundable || isCarried(chunk, column, ColumnChunk::isSetColumn_index_offset));
    kept.put(
        "a null count",
        isCarried(chunk, column, Promises::hasNullCount)
            && (hasNullCount(chunk) || !job.columnOptions().needsMetrics()));
    kept.put(
        "bounds", !boundable || values.isEmpty() || isCarried(chunk, column, Promises::hasBounds));
    kept.put(
        "a bloom filter",
        !wantsFilter
            || values.isEmpty()
            || type.getPrimitiveTypeName() == PrimitiveTypeName.BOOLEAN
            || chunk.meta_data.isSetBloom_filter_offset());
    return kept;
  }

  private Map<String, Boolean> format(ColumnChunk chunk, List<FileLayout.Page> pages) {
    WriteOptions options = job.options();
    Compression compression = options.compression();
    WriterVersion version = options.writerVersion();
    List<FileLayout.Page> data = pages.stream().filter(page -> !page.isDictionary()).toList();
    return Map.of(
        "the codec asked for",
            compression == null || chunk.meta_data.codec.name().equals(compression.codec().name()),
        "the page version asked for",
            version == null
                || data.stream()
                    .allMatch(page -> page.header().type.name().equals(version.pageType().name())),
        "V1 encodings",
            version != WriterVersion.V1
                || options.smallestEncoding()
                || data.stream().allMatch(page -> V1_ENCODINGS.contains(page.encoding())),
        "allowed encodings",
            data.stream()
                .noneMatch(
                    page ->
                        options.forbiddenEncodings().stream()
                            .anyMatch(
                                forbidden -> forbidden.name().equals(page.encoding().name()))),
        "values without a dictionary",
            job.columnOptions().dictionary() != ColumnOptions.DictionaryUse.NEVER
                || !pages.get(0).isDictionary());
  }

  private boolean isCarried(ColumnChunk chunk, int column, Predicate<ColumnChunk> has) {
    return has.test(chunk) || !(allDecoded || allInputs(column, has));
  }

  private boolean allInputs(int column, Predicate<ColumnChunk> has) {
    return inputs.stream().flatMap(input -> input.chunks(column).stream()).allMatch(has);
  }

  private static boolean hasNullCount(ColumnChunk chunk) {
    return chunk.meta_data.isSetStatistics() && chunk.meta_data.statistics.isSetNull_count();
  }

  private static boolean hasBounds(ColumnChunk chunk) {
    return chunk.meta_data.isSetStatistics()
        && chunk.meta_data.statistics.isSetMin_value()
        && chunk.meta_data.statistics.isSetMax_value();
  }
}

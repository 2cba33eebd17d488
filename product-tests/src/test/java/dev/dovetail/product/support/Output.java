package dev.dovetail.product.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.contract.internal.data.Table;
import dev.dovetail.contract.internal.io.FileLayout;
import dev.dovetail.contract.internal.io.ParquetJavaReader;
import dev.dovetail.engine.CompactionResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Statistics;

/** What a compaction wrote. Where no file is named, there must be just one. */
public record Output(CompactionResult result, List<Path> files) {
  public static List<Path> dataFiles(Path folder) throws IOException {
    if (!Files.exists(folder)) {
      return List.of();
    }
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(file -> file.toString().endsWith(".parquet")).sorted().toList();
    }
  }

  public Table rows() throws IOException {
    return ParquetJavaReader.read(files);
  }

  /** The tiers that took any bytes. */
  public Set<String> tiers() {
    return result.bytesByTier().entrySet().stream()
        .filter(tier -> tier.getValue() > 0)
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }

  public FileLayout layout() throws IOException {
    assertThat(files).hasSize(1);
    return FileLayout.of(files.get(0));
  }

  public FileMetaData footer() throws IOException {
    return layout().footer();
  }

  /** A column's chunk in the first row group. */
  public ColumnChunk chunk(int column) throws IOException {
    return layout().chunks(column).get(0);
  }

  /** That chunk's statistics, which are empty if it has none. */
  public Statistics statistics(int column) throws IOException {
    return Objects.requireNonNullElseGet(chunk(column).meta_data.statistics, Statistics::new);
  }

  public List<FileLayout.Page> pages(int column) throws IOException {
    return layout().pages(chunk(column));
  }

  public List<FileLayout.Page> dataPages(int column) throws IOException {
    return pages(column).stream().filter(page -> !page.isDictionary()).toList();
  }

  public Set<Encoding> encodings(int column) throws IOException {
    return dataPages(column).stream().map(FileLayout.Page::encoding).collect(Collectors.toSet());
  }

  public ColumnIndex columnIndex(int column) throws IOException {
    assertThat(chunk(column).isSetColumn_index_offset()).as("a column index").isTrue();
    return layout().columnIndex(chunk(column));
  }

  public FileLayout.StoredFilter bloomFilter(int column) throws IOException {
    assertThat(chunk(column).meta_data.isSetBloom_filter_offset()).as("a bloom filter").isTrue();
    return layout().bloomFilter(chunk(column));
  }
}

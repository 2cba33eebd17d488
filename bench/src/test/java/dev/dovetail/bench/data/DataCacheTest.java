package dev.dovetail.bench.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.bench.peer.DuckDb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DataCacheTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void everyCacheGetsTheSameRows(Dataset.Kind kind) throws Exception {
    Dataset set = new Dataset(kind, 50, 3, 1);
    List<List<String>> copies = new ArrayList<>();
    try (DuckDb db = new DuckDb(1)) {
      for (String name : List.of("a", "b")) {
        DataCache cache = new DataCache(folder.resolve(name));
        cache.fill(List.of(set), missing -> {});
        copies.add(db.column("SELECT t::VARCHAR FROM " + DuckDb.rowsOf(cache.files(set)) + " t"));
      }
    }
    assertThat(copies.get(0)).hasSize(50).doesNotHaveDuplicates().hasSameElementsAs(copies.get(1));
  }

  @Test
  void aSetIsGeneratedOnceAndALostFileIsNoticed() throws IOException {
    Dataset set = new Dataset(Dataset.Kind.TEXT, 10, 2, 1);
    DataCache cache = new DataCache(folder);
    List<Dataset> generated = new ArrayList<>();

    cache.fill(List.of(set), generated::add);
    cache.fill(List.of(set), generated::add);
    Files.delete(cache.files(set).get(0));

    assertThat(generated).containsExactly(set);
    assertThatThrownBy(() -> cache.files(set)).hasMessageContaining("delete it");
  }
}

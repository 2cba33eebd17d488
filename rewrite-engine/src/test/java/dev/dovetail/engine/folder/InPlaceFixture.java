package dev.dovetail.engine.folder;

import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.dovetail.engine.CompactionResult;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Compacts the input folder where it is, and looks at it as its readers do. */
abstract class InPlaceFixture extends Fixture {
  static final InPlaceOptions AT_ONCE =
      InPlaceOptions.defaults().withMinAge(Duration.ZERO).withoutVerification();

  FolderCompaction.Builder inPlace() {
    return FolderCompaction.inPlace(in, AT_ONCE);
  }

  CompactionResult compactInPlace(InPlaceOptions options) throws IOException {
    return run(FolderCompaction.inPlace(in, options));
  }

  InPlaceUndo.Result undo() throws IOException {
    return InPlaceUndo.of(in).execute();
  }

  /** Every file and folder by relative path, with a file's content. */
  static SortedMap<String, String> contents(Path folder) throws IOException {
    SortedMap<String, String> contents = new TreeMap<>();
    try (Stream<Path> all = Files.walk(folder)) {
      for (Path path : all.skip(1).toList()) {
        contents.put(
            folder.relativize(path).toString(),
            Files.isRegularFile(path) ? Files.readString(path, StandardCharsets.ISO_8859_1) : "/");
      }
    }
    return contents;
  }

  /** The files that Spark and Hive would read. */
  List<String> visible() throws IOException {
    return contents(in).keySet().stream()
        .filter(name -> !name.matches("(.*/)?[._].*") && Files.isRegularFile(in.resolve(name)))
        .toList();
  }

  List<String> hidden() throws IOException {
    return contents(in).keySet().stream().filter(name -> name.contains(".dovetail")).toList();
  }

  /** By DuckDB's pattern, which also reaches into hidden folders. */
  static List<String> ids(Path folder) {
    return sql(
        "SELECT id FROM read_parquet("
            + literal(folder.resolve("**/*.parquet"))
            + ", hive_partitioning = false) ORDER BY id");
  }

  List<String> rowsOf(String name) {
    return rows(in.resolve(name).toString());
  }

  /** Runs until just before the n-th rename, counted from 0. */
  void killAtRename(int n) {
    AtomicInteger renames = new AtomicInteger();
    FaultyStore store =
        new FaultyStore(
            (call, real) -> {
              if ((call.equals("rename") ? renames.incrementAndGet() : renames.get()) > n) {
                throw new IOException("killed");
              }
              real.run();
            });
    assertThatIOException().isThrownBy(() -> run(FolderCompaction.inPlace(store.at(in), AT_ONCE)));
  }
}

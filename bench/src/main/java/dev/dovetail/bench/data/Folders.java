package dev.dovetail.bench.data;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Lists, copies and deletes trees of files. */
public final class Folders {
  private Folders() {}

  /** The Parquet files in and under a folder, in path order. */
  public static List<Path> parquetFiles(Path folder) throws IOException {
    return tree(folder).stream()
        .filter(path -> path.toString().endsWith(".parquet") && Files.isRegularFile(path))
        .toList();
  }

  public static long bytes(List<Path> files) throws IOException {
    long bytes = 0;
    for (Path file : files) {
      bytes += Files.size(file);
    }
    return bytes;
  }

  /** Copies a tree to a place that does not exist yet. */
  public static void copy(Path from, Path to) throws IOException {
    for (Path path : tree(from)) {
      Files.copy(path, to.resolve(from.relativize(path)));
    }
  }

  /** Deletes a tree if it exists, and follows no link. */
  public static void delete(Path folder) throws IOException {
    if (Files.exists(folder)) {
      List<Path> paths = tree(folder);
      for (int i = paths.size() - 1; i >= 0; i--) {
        Files.delete(paths.get(i));
      }
    }
  }

  private static List<Path> tree(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths.sorted().toList();
    }
  }
}

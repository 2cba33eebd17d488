package dev.dovetail.engine.folder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ColdStartTest extends Fixture {
  /** Runs inside the loader that lacks the libraries. */
  public static final class Job {
    private Job() {}

    public static void run(Path in, Path out, List<String> drops) throws IOException {
      FolderCompaction.builder(List.of(in), out).dropColumns(drops).build().plan().execute();
    }
  }

  @Test
  void needsNoJsonOrArrowLibraryWhileSparksSchemaStaysTrue() throws Exception {
    for (int patch = 1; patch <= 2; patch++) {
      Map<String, String> keys =
          Map.of(
              "org.apache.spark.version",
              "3.5." + patch,
              "org.apache.spark.sql.parquet.row.metadata",
              "{}",
              "iceberg.schema",
              "{}");
      write(patch + ".parquet", "optional int32 id; optional int32 pin;", keys, of(patch, 0));
    }

    runWithoutLibraries(out, List.of());

    assertThat(rowsByFile()).containsExactly(List.of("1|0", "2|0"));
    assertThatThrownBy(() -> runWithoutLibraries(temp.resolve("dropped"), List.of("pin")))
        .hasStackTraceContaining("com/fasterxml");
  }

  private void runWithoutLibraries(Path output, List<String> drops) throws Exception {
    List<URL> urls = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (!entry.isEmpty()
          && !Path.of(entry).getFileName().toString().matches("(jackson|arrow|flatbuffers)-.*")) {
        urls.add(Path.of(entry).toUri().toURL());
      }
    }
    Thread thread = Thread.currentThread();
    ClassLoader usual = thread.getContextClassLoader();
    try (URLClassLoader loader =
        new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      thread.setContextClassLoader(loader);
      loader
          .loadClass(Job.class.getName())
          .getMethod("run", Path.class, Path.class, List.class)
          .invoke(null, in, output, drops);
    } finally {
      thread.setContextClassLoader(usual);
    }
  }
}

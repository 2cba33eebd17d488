package dev.dovetail.bench.data;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.parquet.Parquet;

/** Made-up rows of one shape. {@link Random} gives the same numbers on every JVM. */
sealed interface RowSource permits TextRows, NestedRows, WideRows {
  Schema schema();

  Record row(long number, Random random);

  static RowSource of(Dataset.Kind kind) {
    return switch (kind) {
      case TEXT -> new TextRows();
      case NESTED -> new NestedRows();
      case WIDE -> new WideRows();
      case STORE_SALES -> throw new IllegalArgumentException("store_sales has its own generator");
    };
  }

  /** Writes the files on all cores. Each has its own seed, so their order does not matter. */
  default void write(Dataset set, Map<String, String> properties, Path folder) {
    IntStream.range(0, set.files())
        .parallel()
        .forEach(file -> writeFile(set, file, properties, folder));
  }

  private void writeFile(Dataset set, int file, Map<String, String> properties, Path folder) {
    Path path = folder.resolve(String.format(Locale.ROOT, "part-%05d.parquet", file));
    Random random = new Random(file * 0x9E3779B97F4A7C15L);
    try (FileAppender<Record> out =
        Parquet.write(org.apache.iceberg.Files.localOutput(path.toFile()))
            .schema(schema())
            .setAll(properties)
            .createWriterFunc(GenericParquetWriter::create)
            .build()) {
      long end = set.rows() * (file + 1) / set.files();
      for (long number = set.rows() * file / set.files(); number < end; number++) {
        out.add(row(number, random));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

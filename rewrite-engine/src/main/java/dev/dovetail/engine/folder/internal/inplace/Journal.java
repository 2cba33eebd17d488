package dev.dovetail.engine.folder.internal.inplace;

import dev.dovetail.format.io.ByteSink;
import dev.dovetail.format.io.ByteSource;
import dev.dovetail.format.io.Bytes;
import dev.dovetail.format.io.Location;
import dev.dovetail.format.io.SourceFile;
import dev.dovetail.format.io.StoreEntry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What one run swaps in one folder. It is written once; its file's name says how far the swap is.
 *
 * @param keep how long after {@code swapped} the originals are kept
 */
record Journal(Instant swapped, Duration keep, List<Original> originals, List<Output> outputs) {
  private static final String VERSION = "1";
  private static final int TAIL_BYTES = 64 << 10;
  private static final int LONGEST_KEPT_NAME = 235;

  /** No data file's name ends so, since many readers' patterns reach into hidden folders. */
  static final String ORIGINAL_SUFFIX = ".original";

  /** A file that is replaced. {@code hidden} is its name in the run's folder. */
  record Original(String name, String hidden, long length, Instant modified) {
    static Original of(StoreEntry file, int number) {
      String name = file.fileName();
      boolean fits = name.getBytes(StandardCharsets.UTF_8).length <= LONGEST_KEPT_NAME;
      return new Original(
          name, (fits ? name : "." + number) + ORIGINAL_SUFFIX, file.length(), file.modified());
    }

    boolean matches(@Nullable StoreEntry file) {
      return file != null && file.length() == length && file.modified().equals(modified);
    }
  }

  /** A new file. It is known by its end and not by its time, which copying the folder changes. */
  record Output(String name, String hidden, long length, int tailCrc) {
    static Output of(String name, StoreEntry staged) throws IOException {
      return new Output(name, staged.fileName(), staged.length(), tail(staged, TAIL_BYTES).crc32());
    }

    boolean matches(StoreEntry file) throws IOException {
      return file.length() == length && tail(file, TAIL_BYTES).crc32() == tailCrc;
    }
  }

  private static Bytes tail(SourceFile file, long most) throws IOException {
    byte[] bytes = new byte[Math.toIntExact(Math.min(most, file.length()))];
    try (ByteSource source = file.open()) {
      source.read(file.length() - bytes.length, bytes, 0, bytes.length);
    }
    return Bytes.of(bytes);
  }

  void write(Location file) throws IOException {
    Properties fields = new Properties();
    fields.setProperty("version", VERSION);
    fields.setProperty("swapped", swapped.toString());
    fields.setProperty("keep", keep.toString());
    putRows(
        fields, "original", originals, it -> List.of(it.name, it.hidden, it.length, it.modified));
    putRows(fields, "output", outputs, it -> List.of(it.name, it.hidden, it.length, it.tailCrc));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    fields.store(bytes, "Dovetail's record of an in-place compaction. Do not change it.");
    try (ByteSink sink = file.create()) {
      sink.write(Bytes.of(bytes.toByteArray()));
      sink.finish();
    }
  }

  /** A slash parts the values, being the one character that no name holds. */
  private static <T> void putRows(
      Properties fields, String kind, List<T> rows, Function<T, List<Object>> values) {
    fields.setProperty(kind + ".count", Integer.toString(rows.size()));
    for (int i = 0; i < rows.size(); i++) {
      fields.setProperty(
          kind + "." + i,
          values.apply(rows.get(i)).stream().map(String::valueOf).collect(Collectors.joining("/")));
    }
  }

  static Journal read(StoreEntry file) throws IOException {
    Properties fields = new Properties();
    try {
      fields.load(tail(file, file.length()).stream());
      String version = field(fields, "version");
      if (!version.equals(VERSION)) {
        throw new IOException(
            file.name()
                + " is a journal of version "
                + version
                + "; use the Dovetail that wrote it");
      }
      return new Journal(
          Instant.parse(field(fields, "swapped")),
          Duration.parse(field(fields, "keep")),
          rows(
              fields,
              "original",
              it -> new Original(it[0], it[1], Long.parseLong(it[2]), Instant.parse(it[3]))),
          rows(
              fields,
              "output",
              it -> new Output(it[0], it[1], Long.parseLong(it[2]), Integer.parseInt(it[3]))));
    } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
      throw new IOException(
          file.name() + " is damaged (" + e.getMessage() + "); restore it, or move its folder away",
          e);
    }
  }

  private static <T> List<T> rows(Properties fields, String kind, Function<String[], T> parse) {
    List<T> rows = new ArrayList<>();
    for (int i = 0, count = Integer.parseInt(field(fields, kind + ".count")); i < count; i++) {
      String[] values = field(fields, kind + "." + i).split("/", -1);
      if (values.length != 4 || !isName(values[0]) || !isName(values[1])) {
        throw new IllegalArgumentException("cannot read " + kind + "." + i);
      }
      rows.add(parse.apply(values));
    }
    return rows;
  }

  private static boolean isName(String text) {
    return !text.isEmpty() && !text.equals(".") && !text.equals("..");
  }

  private static String field(Properties fields, String key) {
    String value = fields.getProperty(key);
    if (value == null) {
      throw new IllegalArgumentException("it lacks " + key);
    }
    return value;
  }
}

package dev.dovetail.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import dev.dovetail.catalog.Secrets;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * All that a command prints. Names come from files that anyone may have written, so no control
 * character gets through raw.
 */
final class Console {
  private final PrintWriter out;
  private final PrintWriter err;
  private final boolean terminal;
  private final List<String> secrets = new ArrayList<>();

  /** Writes the fields of one JSON object. */
  interface JsonFields {
    void write(JsonGenerator json) throws IOException;
  }

  Console(PrintWriter out, PrintWriter err, boolean terminal) {
    this.out = out;
    this.err = err;
    this.terminal = terminal;
  }

  /** One line of the result. */
  void line(String text) {
    out.println(Text.printable(text));
  }

  void heading(String text) {
    line("");
    line(text);
  }

  /** Indented lines: all of them, or the first few. */
  <T> void list(List<T> items, boolean all, Function<T, String> line) {
    new TextTable("l").print(this, items, all, item -> new String[] {line.apply(item)});
  }

  /** The result as one JSON object, in ASCII. */
  void json(JsonFields fields) throws IOException {
    JsonFactory factory =
        JsonFactory.builder()
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .build();
    try (JsonGenerator json = factory.createGenerator(out).useDefaultPrettyPrinter()) {
      json.writeStartObject();
      fields.write(json);
      json.writeEndObject();
    }
    out.println();
  }

  /** A field that holds one object for each item. */
  static <T> void jsonArray(
      JsonGenerator json, String name, List<T> items, Function<T, JsonFields> fields)
      throws IOException {
    json.writeArrayFieldStart(name);
    for (T item : items) {
      json.writeStartObject();
      fields.apply(item).write(json);
      json.writeEndObject();
    }
    json.writeEndArray();
  }

  static void jsonNumbers(JsonGenerator json, String name, List<Long> values) throws IOException {
    json.writeFieldName(name);
    json.writeArray(values.stream().mapToLong(Long::longValue).toArray(), 0, values.size());
  }

  static void jsonStrings(JsonGenerator json, String name, List<String> values) throws IOException {
    json.writeFieldName(name);
    json.writeArray(values.toArray(String[]::new), 0, values.size());
  }

  /** Keeps a secret out of errors, whose wording may be a library's. */
  void hide(String secret) {
    if (!secret.isEmpty()) {
      secrets.add(secret);
    }
  }

  String withoutSecrets(String text) {
    return Secrets.hide(text, secrets);
  }

  void error(String message) {
    out.flush();
    err.println("dovetail: " + Text.printable(withoutSecrets(message)));
  }

  void stackTrace(Throwable thrown) {
    StringWriter trace = new StringWriter();
    thrown.printStackTrace(new PrintWriter(trace));
    withoutSecrets(trace.toString())
        .lines()
        .forEach(line -> err.println(Text.printable(line.replace("\t", "    "))));
  }

  /** A bar on stderr if that is a terminal, and otherwise nothing. */
  Progress progress(String task, long totalBytes) {
    out.flush();
    return terminal ? new TerminalProgress(err, task, totalBytes) : Progress.HIDDEN;
  }

  void flush() {
    out.flush();
    err.flush();
  }
}

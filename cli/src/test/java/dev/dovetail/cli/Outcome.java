package dev.dovetail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How one run of the command ended. */
record Outcome(int status, String out, String err) {
  /** Runs it in this JVM. */
  static Outcome of(Object... args) {
    return of(ToolProvider.findFirst("dovetail").orElseThrow(), args);
  }

  static Outcome of(ToolProvider tool, Object... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        tool.run(new PrintWriter(out), new PrintWriter(err), words(args).toArray(String[]::new));
    return new Outcome(status, out.toString(), err.toString());
  }

  static Outcome of(Process process) throws IOException {
    CompletableFuture<String> err =
        CompletableFuture.supplyAsync(
            () ->
                process
                    .errorReader(StandardCharsets.UTF_8)
                    .lines()
                    .collect(Collectors.joining("\n")),
            task -> new Thread(task).start());
    String out = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    return new Outcome(process.onExit().join().exitValue(), out, err.join());
  }

  static List<String> words(Object... args) {
    return Stream.of(args).map(String::valueOf).toList();
  }

  Outcome succeeds() {
    assertThat(err).isEmpty();
    assertThat(status).isZero();
    return this;
  }

  void fails(int expectedStatus, String... words) {
    assertThat(err).startsWith("dovetail: ").hasLineCount(1).contains(words);
    assertThat(status).isEqualTo(expectedStatus);
    assertThat(out).isEmpty();
  }

  JsonNode json() throws IOException {
    return new ObjectMapper().readTree(out);
  }
}

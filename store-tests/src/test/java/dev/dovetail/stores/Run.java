package dev.dovetail.stores;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** How one run of the command ended. An argument that is a list stands for its items. */
record Run(int status, String out, String err) {
  /** Runs it in this JVM. */
  static Run of(Object... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        ToolProvider.findFirst("dovetail")
            .orElseThrow()
            .run(new PrintWriter(out), new PrintWriter(err), words(args).toArray(String[]::new));
    return new Run(status, out.toString(), err.toString());
  }

  /** Runs {@code java -jar} in a folder that is also its home, with none of the user's settings. */
  static Run ofJar(Path home, Map<String, String> environment, List<String> jvm, Object... args)
      throws IOException {
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    Path jar = Path.of(System.getProperty("dovetail.jar")).toAbsolutePath();
    Path errors = Files.createTempFile(home, "stderr", ".txt");
    ProcessBuilder builder =
        new ProcessBuilder(words(java, "-XX:TieredStopAtLevel=1", jvm, "-jar", jar, List.of(args)))
            .directory(home.toFile())
            .redirectError(errors.toFile());
    builder.environment().keySet().retainAll(Set.of("PATH", "LANG", "LC_ALL"));
    builder.environment().put("HOME", home.toString());
    builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    builder.environment().putAll(environment);
    Process process = builder.start();
    String out = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    return new Run(process.onExit().join().exitValue(), out, Files.readString(errors));
  }

  static List<String> flags(Map<String, String> properties) {
    return properties.entrySet().stream().map(entry -> "--catalog-property=" + entry).toList();
  }

  static List<String> words(Object... args) {
    return Stream.of(args)
        .flatMap(
            arg ->
                arg instanceof List<?> list
                    ? words(list.toArray()).stream()
                    : Stream.of(String.valueOf(arg)))
        .toList();
  }

  Run succeeds() {
    assertThat(err).isEmpty();
    assertThat(status).isZero();
    return this;
  }

  Run fails(String... words) {
    assertThat(err).startsWith("dovetail: ").hasLineCount(1).contains(words);
    assertThat(status).isOne();
    return this;
  }

  JsonNode json() throws IOException {
    return new ObjectMapper().readTree(out);
  }
}

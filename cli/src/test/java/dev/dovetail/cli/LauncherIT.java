package dev.dovetail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The launcher in a tree of its own, with an mvn that hands over the jar which this build made. */
@DisabledOnOs(OS.WINDOWS)
class LauncherIT {
  private static final String MAVEN =
      """
      #!/bin/sh
      echo noise
      echo build >> builds
      [ ! -e broken ] || exit 1
      mkdir -p cli/target
      for arg; do case $arg in -Ddovetail.jar=*) cp "$BUILT_JAR" "${arg#*=}" ;; esac; done
      """;

  @TempDir Path folder;
  private Path tree;

  @BeforeEach
  void makeTree() throws IOException {
    tree = folder.resolve("source tree");
    Files.createDirectories(tree.resolve("cli/src/main"));
    for (String source : List.of("pom.xml", "cli/pom.xml", "cli/src/main/Source.java")) {
      Files.createFile(tree.resolve(source));
    }
    Files.copy(
        Path.of(System.getProperty("dovetail.launcher")),
        tree.resolve("dovetail"),
        StandardCopyOption.COPY_ATTRIBUTES);
    Path bin = Files.createDirectory(folder.resolve("bin"));
    Files.createSymbolicLink(bin.resolve("dovetail"), Path.of("../source tree/dovetail"));
    assertThat(Files.writeString(bin.resolve("mvn"), MAVEN).toFile().setExecutable(true)).isTrue();
  }

  private Process shell(String script) throws IOException {
    ProcessBuilder builder = new ProcessBuilder("sh", "-c", script).directory(folder.toFile());
    Map<String, String> environment = builder.environment();
    environment.put("PATH", folder.resolve("bin") + ":" + environment.get("PATH"));
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    environment.put("BUILT_JAR", System.getProperty("dovetail.jar"));
    environment.keySet().removeAll(List.of("JAVA_OPTS", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
    return builder.start();
  }

  @Test
  void buildsOnceForTwoLaunchesAndThenRunsFromAnywhere() throws IOException {
    for (Process launch : List.of(shell("dovetail --version"), shell("dovetail --version"))) {
      assertThat(Outcome.of(launch).out()).startsWith("dovetail ").hasLineCount(1);
    }
    String environment =
        "JAVA_OPTS='-XX:+UseSerialGC -XshowSettings:properties' DOVETAIL_CLASSPATH=extra.jar HADOOP_CONF_DIR=conf ";
    assertThat(Outcome.of(shell(environment + "dovetail --version")).err())
        .contains("extra.jar\n", " conf\n");

    DuckDb.smallFiles(folder.resolve("in"));
    Files.writeString(tree.resolve("cli/target/new.jsa"), "the archive of some other JVM");
    Files.move(
        tree.resolve("cli/target/new.jsa"),
        tree.resolve("cli/target/dovetail.jsa"),
        StandardCopyOption.REPLACE_EXISTING);
    String accents =
        "name=$(printf 'caf\\303\\251'); mv in $name; LC_ALL=C dovetail compact $name -o $name.out --json && mv $name in && mv $name.out out";
    assertThat(Outcome.of(shell(accents)).succeeds().json().get("rows_after").intValue())
        .isEqualTo(3000);
    assertThat(tree.resolve("builds")).content().hasLineCount(1);

    Files.delete(tree.resolve("cli/src/main/Source.java"));
    Files.createFile(tree.resolve("broken"));
    Outcome rebuild = Outcome.of(shell("dovetail --version"));
    assertThat(rebuild.status()).isEqualTo(ExitStatus.FAILED);
    assertThat(rebuild.err()).contains("noise", "the build failed");
    assertThat(rebuild.out()).isEmpty();
  }
}

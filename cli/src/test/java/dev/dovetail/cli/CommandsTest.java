package dev.dovetail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class CommandsTest {
  @ParameterizedTest
  @EnumSource
  void everyCommandIsListedAndHasHelp(Commands command) {
    String word = Text.label(command).replace('_', '-');
    assertThat(Outcome.of("--help").succeeds().out()).contains("  " + word + " ");
    assertThat(Outcome.of(word, "--help").succeeds().out())
        .contains("dovetail " + word, "--json")
        .isEqualTo(Outcome.of("help", word).out());
  }

  @Test
  void printsItsVersion() {
    assertThat(Outcome.of("--version").succeeds().out())
        .matches("dovetail \\d+\\.\\d+\\.\\d+\\S*\\R");
  }

  @Test
  void anUnknownCommandListsTheKnownOnes() {
    Outcome.of("compress").fails(ExitStatus.USAGE, "compress", "compact");
    assertThat(Outcome.of().status()).isEqualTo(ExitStatus.USAGE);
  }

  @ParameterizedTest
  @CsvSource({
    "0,0",
    "1_000,1000",
    "12b,12",
    "64k,65536",
    "128MB,134217728",
    "128 mib,134217728",
    "1.5GiB,1610612736",
    ".5g,536870912",
    "2T,2199023255552"
  })
  void readsSizesAsUsersTypeThem(String text, long bytes) {
    assertThat(new ByteSize().convert(text)).isEqualTo(bytes);
  }

  @ParameterizedTest
  @CsvSource({"''", "-1", "1.5", "'1,5GB'", "MB", "1XB", "99999999999999999999"})
  void refusesWhatIsNoSize(String text) {
    Outcome.of("compact", "--row-group-size=" + text).fails(ExitStatus.USAGE, "--row-group-size");
  }

  @Test
  void exceptionsThatOnlyHoldAPathGetTheirReason() {
    assertThat(Failure.of(new AccessDeniedException("/data"), "").message())
        .isEqualTo("/data: permission denied");
    assertThat(Failure.of(new UncheckedIOException(new NoSuchFileException("/data")), ""))
        .isEqualTo(new Failure(ExitStatus.FAILED, "/data: no such file or folder"));
  }

  @Test
  void runningOutOfMemoryOnAWorkerGivesTheWayOut() {
    assertThat(Failure.of(new CompletionException(new OutOfMemoryError()), "").message())
        .contains("out of memory", "JAVA_OPTS=-Xmx");
  }

  @Test
  void aShellReadsQuotedWordsBackUnchanged() throws IOException {
    List<String> words =
        List.of(
            "plain",
            "two words",
            "it's",
            "$(echo no) `x` *",
            "",
            "=a",
            "~",
            "line\nbreak\u001b[2J'\\");
    String command = "printf '%s|' " + Text.shellCommand(words);
    assertThat(command).isEqualTo(Text.printable(command));
    assertThat(Outcome.of(new ProcessBuilder("bash", "-c", command).start()).out())
        .isEqualTo(String.join("|", words) + "|");
  }
}

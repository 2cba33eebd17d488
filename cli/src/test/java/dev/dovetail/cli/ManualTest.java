package dev.dovetail.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.dovetail.catalog.CatalogSettings;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** Holds the README and docs/ to the product. */
class ManualTest {
  private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
  private static final List<String> FEW_ROWS = List.of("--rows", "600", "--files", "6");

  private static final Schema EVENTS =
      new Schema(
          NestedField.optional(1, "day", Types.DateType.get()),
          NestedField.optional(2, "ts", Types.TimestampType.withoutZone()),
          NestedField.optional(3, "payload", Types.StringType.get()),
          NestedField.optional(
              4,
              "user",
              Types.StructType.of(
                  NestedField.optional(5, "email", Types.StringType.get()),
                  NestedField.optional(6, "country", Types.StringType.get()))));

  private static List<Example> examples(Path root) throws IOException {
    return Page.manual(root).stream()
        .flatMap(page -> page.examples().stream())
        .filter(example -> !example.isBenchmark())
        .toList();
  }

  /** Relative paths need a working folder of their own, and so a process. */
  @Test
  void theExamplesRunInTheOrderOfThePages(@TempDir Path folder) throws IOException {
    writeEvents(folder);
    ProcessBuilder reader =
        Child.running(
                Newcomer.class,
                System.getProperty("java.class.path"),
                List.of("-XX:TieredStopAtLevel=1"),
                ROOT)
            .directory(folder.toFile());
    reader
        .environment()
        .keySet()
        .removeIf(
            name -> name.matches("(?i)PYICEBERG_.*|HADOOP_.*|JAVA_TOOL_OPTIONS|JDK_JAVA_OPTIONS"));
    reader.environment().put("PYICEBERG_HOME", ROOT.resolve("cli/src/test/no-settings").toString());

    assertThat(Outcome.of(reader.start()).succeeds().out()).contains("README.md: ./dovetail demo");
  }

  /** Types each example, and tells on stderr of those that fail or warn. */
  static final class Newcomer {
    private Newcomer() {}

    public static void main(String[] args) throws IOException {
      for (Example example : examples(Path.of(args[0]))) {
        if (!example.needsServer()) {
          type(example);
        }
      }
    }

    private static void type(Example example) throws IOException {
      List<String> words = new ArrayList<>(example.arguments());
      assertThat(words)
          .as("%s lacks the comment '# needs a server'", example)
          .noneMatch(word -> word.contains("://") || word.startsWith("--catalog"));
      if (List.of("generate", "demo").contains(words.get(0))) {
        words.addAll(FEW_ROWS);
      }
      Outcome outcome = Outcome.of(words.toArray());
      System.out.println(example + "\n" + outcome.out());
      if (outcome.status() != ExitStatus.DONE || !outcome.err().isEmpty()) {
        System.err.println(example + "\n  exit " + outcome.status() + ": " + outcome.err());
      }
    }
  }

  /** The reader's own data: the folder {@code events} and the table {@code db.events}. */
  private static void writeEvents(Path folder) throws IOException {
    String rows =
        "select date '2024-02-01' + range::int \"day\", timestamp '2024-02-01' + to_days(range::int) ts, md5(range::text) payload, {email: range || '@example.com', country: 'DE'} \"user\" from range(60)";
    Path file = DuckDb.write(folder.resolve("events.parquet"), rows, "");
    Path plain = Files.createDirectories(folder.resolve("events"));
    Catalog catalog =
        CatalogSettings.embedded("default", folder.resolve("warehouse")).openOrCreate();
    try {
      Table table =
          catalog
              .buildTable(TableIdentifier.of("db", "events"), EVENTS)
              .withProperty(
                  TableProperties.DEFAULT_NAME_MAPPING,
                  NameMappingParser.toJson(MappingUtil.create(EVENTS)))
              .create();
      Path data = Files.createDirectories(folder.resolve("warehouse/db/events/data"));
      AppendFiles append = table.newAppend();
      for (int i = 0; i < 5; i++) {
        String name = "part-" + i + ".parquet";
        Files.setLastModifiedTime(
            Files.copy(file, plain.resolve(name)), FileTime.from(Instant.EPOCH));
        append.appendFile(
            DataFiles.builder(table.spec())
                .withPath(Files.copy(file, data.resolve(name)).toString())
                .withFileSizeInBytes(Files.size(file))
                .withRecordCount(60)
                .build());
      }
      append.commit();
    } finally {
      ((Closeable) catalog).close();
    }
  }

  @Test
  void theExamplesThatNeedAServerParse() throws IOException {
    List<Example> remote = examples(ROOT).stream().filter(Example::needsServer).toList();
    assertThat(remote).isNotEmpty();
    for (Example example : remote) {
      List<String> words = example.arguments();
      CommandLine parser = parser(Commands.named(words.get(0)).orElseThrow());
      assertThatCode(() -> parser.parseArgs(words.stream().skip(1).toArray(String[]::new)))
          .as("%s", example)
          .doesNotThrowAnyException();
    }
  }

  private static CommandLine parser(Commands command) {
    return command.create().parser(command.name());
  }

  @Test
  void theReferenceHasEveryOptionAndNoOther() throws IOException {
    Set<String> options =
        Stream.of(Commands.values())
            .map(command -> parser(command).getCommandSpec())
            .flatMap(spec -> Stream.of(spec.optionsMap(), spec.negatedOptionsMap()))
            .flatMap(names -> names.keySet().stream())
            .filter(name -> name.startsWith("--"))
            .collect(Collectors.toSet());
    Set<String> documented =
        Pattern.compile("(?<=`)--[a-z-]+")
            .matcher(Files.readString(ROOT.resolve("docs/cli.md")))
            .results()
            .map(MatchResult::group)
            .collect(Collectors.toSet());
    assertThat(documented).containsExactlyInAnyOrderElementsOf(options);
  }

  @Test
  void theReadmeListsEveryPage() throws IOException {
    try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
      assertThat(Page.manual(ROOT).stream().map(Page::file).toList())
          .containsAll(docs.filter(file -> file.toString().endsWith(".md")).toList());
    }
  }

  @Test
  void everyLinkLeadsToAFileAndItsHeading() throws IOException {
    List<String> broken = new ArrayList<>();
    for (Page page : Page.manual(ROOT)) {
      for (URI link : page.relativeLinks()) {
        Path target =
            link.getPath().isEmpty() ? page.file() : page.file().resolveSibling(link.getPath());
        if (!Files.exists(target)
            || (link.getFragment() != null
                && !Page.read(target).anchors().contains(link.getFragment()))) {
          broken.add(page.file().getFileName() + ": " + link);
        }
      }
    }
    assertThat(broken).isEmpty();
  }
}

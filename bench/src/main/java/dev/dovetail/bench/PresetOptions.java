package dev.dovetail.bench;

import dev.dovetail.bench.suite.Cell;
import dev.dovetail.bench.suite.Preset;
import dev.dovetail.bench.suite.Suite;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that decide what is measured, and so belong in the report's command. */
final class PresetOptions {
  @Option(names = "--quick", description = "500,000 rows and shorter runs, in place of 10 million.")
  private boolean quick;

  @Option(
      names = "--only",
      paramLabel = "REGEX",
      description =
          "Run the cells whose id (suite/workload/contender) holds a match. May be repeated."
              + " Ratios need the baseline's cells too.")
  private List<Pattern> only = new ArrayList<>();

  @Option(
      names = "--rows",
      paramLabel = "N",
      description = "Rows of store_sales; other data follows.")
  private @Nullable Long rows;

  @Option(names = "--seconds", paramLabel = "S", description = "How long each cell is repeated.")
  private @Nullable Double seconds;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "For every program. Default: all cores.")
  private @Nullable Integer threads;

  Preset preset() {
    Preset base = quick ? Preset.quick() : Preset.full();
    return new Preset(
        Objects.requireNonNullElse(rows, base.rows()),
        base.warmUpDivisor(),
        seconds == null ? base.millis() : Math.round(seconds * 1000),
        Objects.requireNonNullElse(threads, base.threads()));
  }

  List<Cell> select(List<Suite> suites) {
    List<Cell> cells = suites.stream().flatMap(suite -> suite.cells().stream()).toList();
    Set<String> ids = new HashSet<>();
    for (Cell cell : cells) {
      if (!ids.add(cell.id())) {
        throw new IllegalArgumentException(
            "two tiers or peers are called '" + cell.contender() + "'; rename yours");
      }
    }
    for (Pattern pattern : only) {
      if (ids.stream().noneMatch(pattern.asPredicate())) {
        throw new IllegalArgumentException("no cell matches '" + pattern + "'; --list shows them");
      }
    }
    return cells.stream()
        .filter(
            cell -> only.isEmpty() || only.stream().anyMatch(it -> it.matcher(cell.id()).find()))
        .toList();
  }

  /** These options as a shell takes them, each after a space. */
  String asTyped() {
    StringBuilder text = new StringBuilder(quick ? " --quick" : "");
    text.append(rows == null ? "" : " --rows " + rows);
    text.append(seconds == null ? "" : " --seconds " + seconds);
    text.append(threads == null ? "" : " --threads " + threads);
    only.forEach(it -> text.append(" --only '" + it.pattern().replace("'", "'\\''") + "'"));
    return text.toString();
  }
}

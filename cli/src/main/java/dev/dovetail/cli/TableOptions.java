package dev.dovetail.cli;

import dev.dovetail.engine.EngineOptions;
import dev.dovetail.iceberg.TableCompaction;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The arguments of {@code rewrite_data_files}, which only a table takes. */
final class TableOptions {
  @Option(
      names = "--where",
      order = 23,
      paramLabel = "EXPR",
      description =
          "For a table, rewrite only files that may hold a row matching this SQL predicate, such as \"day >= '2024-03-01'\". No row is ever left out.")
  private List<String> predicates = new ArrayList<>();

  @Option(
      names = "--branch",
      order = 23,
      paramLabel = "NAME",
      description = "The branch of the table to compact. Default: main.")
  private @Nullable String branch;

  @Option(
      names = "--option",
      order = 23,
      paramLabel = "KEY=VALUE",
      description =
          "For a table, an option of rewrite_data_files, such as min-input-files=2. Repeat it for more.")
  private Map<String, String> options = new LinkedHashMap<>();

  void requireAbsent() {
    if (!predicates.isEmpty() || branch != null || !options.isEmpty()) {
      String given = !options.isEmpty() ? "--option" : branch != null ? "--branch" : "--where";
      throw new IllegalArgumentException(given + " is for tables; add --table, or leave it out");
    }
  }

  TableCompaction.Plan plan(TableAddress address, RewriteOptions rewrite, boolean verify)
      throws IOException {
    EngineOptions engine = rewrite.engine();
    TableCompaction.Builder builder =
        TableCompaction.builder(address.load())
            .write(rewrite::applyTo)
            .engine(engine)
            .verify(verify);
    predicates.forEach(builder::where);
    if (branch != null) {
      builder.branch(branch);
    }
    builder.options(options);
    rewrite.sort.applyTo(builder);
    return builder.build().plan();
  }
}

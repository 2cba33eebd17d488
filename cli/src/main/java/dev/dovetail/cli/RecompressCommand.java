package dev.dovetail.cli;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.format.meta.Compression;
import dev.dovetail.iceberg.lifecycle.ColdRecompression;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description = {
      "Recompresses a table's old files with a stronger codec, once. Later compactions keep that codec, and keep those files apart from the others.",
      ""
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  dovetail recompress --table db.events",
      "  dovetail recompress --table db.events --where \"day < '2024-03-01'\" --codec zstd:19"
    })
final class RecompressCommand extends EditCommand {
  @Option(
      names = "--older-than",
      order = 10,
      paramLabel = "AGE|TIME",
      converter = Moment.class,
      description =
          "Files whose rows are all from before this, by the policy age-column. Default: the policy cold.after.")
  private @Nullable Instant olderThan;

  @Option(
      names = "--where",
      order = 11,
      paramLabel = "EXPR",
      description = "Only files that may hold a row matching this SQL predicate.")
  private List<String> predicates = new ArrayList<>();

  @Option(
      names = "--codec",
      order = 12,
      paramLabel = "NAME[:LEVEL]",
      converter = RewriteOptions.CodecName.class,
      description = "Default: the policy cold.codec, or zstd:9.")
  private @Nullable Compression codec;

  @Override
  int run(Console console, TableAddress table) throws IOException {
    ColdRecompression builder = configure(ColdRecompression.builder(table.load()), predicates);
    Optional.ofNullable(olderThan).ifPresent(builder::olderThan);
    Optional.ofNullable(codec).ifPresent(builder::codec);
    CompactionResult result = perform(console, builder.plan());
    report(
        console,
        table,
        () -> {
          console.line(result.before().files() == 0 ? "No file was recompressed." : sizes(result));
          summary(result).printRest(console, "Not rewritten", verbose);
        },
        json -> summary(result).write(json, console));
    return status(console, result);
  }
}

package dev.dovetail.cli;

import dev.dovetail.engine.folder.InPlaceOptions;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The arguments of {@code compact --in-place}. */
final class InPlaceArguments {
  @Option(
      names = "--in-place",
      order = 5,
      description = "Replace the files that need work where they are, in one local or HDFS folder.")
  private boolean inPlace;

  @Option(
      names = "--min-age",
      order = 6,
      paramLabel = "AGE",
      converter = Age.class,
      description = "In place, leave files alone that were changed more recently. Default: 15m.")
  private @Nullable Duration minAge;

  @Option(
      names = "--keep-originals",
      order = 7,
      paramLabel = "AGE",
      converter = Age.class,
      description =
          "In place, keep the replaced files in a hidden folder this long. If given, it also applies to those of earlier runs. Default: 3d.")
  private @Nullable Duration keepOriginals;

  @Option(
      names = "--undo",
      order = 8,
      description = "Put back the originals of the last run in place.")
  private boolean undo;

  @Option(
      names = "--bucketed",
      order = 9,
      description =
          "In place, take Hive's names, such as 000003_0, for buckets, and merge within each.")
  private boolean bucketed;

  @Option(
      names = "--not-bucketed",
      order = 9,
      description = "In place, merge files with such names freely.")
  private boolean notBucketed;

  /** Whether the folder is to be changed. An undo can mean nothing else. */
  boolean isChosen() {
    return inPlace || undo;
  }

  boolean isUndo() {
    return undo;
  }

  boolean hasDetails() {
    return minAge != null || keepOriginals != null || bucketed || notBucketed;
  }

  InPlaceOptions options(boolean verify) {
    if (bucketed && notBucketed) {
      throw new IllegalArgumentException("give either --bucketed or --not-bucketed");
    }
    return new InPlaceOptions(
        minAge == null ? InPlaceOptions.defaults().minAge() : minAge,
        keepOriginals,
        (bucketed || notBucketed) ? bucketed : null,
        verify);
  }
}

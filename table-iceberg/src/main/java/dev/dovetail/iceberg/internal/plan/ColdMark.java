package dev.dovetail.iceberg.internal.plan;

import dev.dovetail.format.meta.Compression;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.iceberg.FileScanTask;

/**
 * The end of a file's name that says that it was recompressed as cold data, and how. A name is in
 * the manifests, so planning opens no file.
 */
public final class ColdMark {
  /** The 1 is the version of this form. A file with another version counts as unmarked. */
  private static final String PREFIX = "cold1_";

  private static final Pattern IN_LOCATION = Pattern.compile("-" + PREFIX + "(\\w+)[-.][^/]*$");

  private ColdMark() {}

  public static String suffix(Compression compression) {
    return PREFIX + compression.toString().replace(":-", "_N").replace(":", "_L");
  }

  public static Optional<Compression> of(FileScanTask task) {
    Matcher name = IN_LOCATION.matcher(task.file().location());
    try {
      return name.find()
          ? Optional.of(Compression.parse(name.group(1).replace("_N", ":-").replace("_L", ":")))
          : Optional.empty();
    } catch (IllegalArgumentException notOurs) {
      return Optional.empty();
    }
  }

  /** The mark that all of the files have, if there is one. */
  public static Optional<Compression> shared(List<FileScanTask> files) {
    Collection<List<FileScanTask>> kinds = apart(files);
    return kinds.size() == 1 ? of(files.get(0)) : Optional.empty();
  }

  /**
   * The files by their marks, in their order. Merging cold files with others would undo the work.
   */
  static Collection<List<FileScanTask>> apart(List<FileScanTask> files) {
    return files.stream()
        .collect(Collectors.groupingBy(ColdMark::of, LinkedHashMap::new, Collectors.toList()))
        .values();
  }
}

package dev.dovetail.engine.folder.internal.inplace;

import dev.dovetail.engine.folder.internal.FileNames;
import dev.dovetail.engine.folder.internal.OutputNames;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names for files that join others in a folder, which keep what readers take from a name. */
final class InPlaceNames {
  /** Hive's task and attempt. Trino appends its query's id, and Hive a copy's number. */
  private static final Pattern HIVE = Pattern.compile("(0\\d{5})_\\d+(?:[_.].*)?");

  private static final Pattern HIVE_COPY = Pattern.compile("_copy_(\\d{1,6})(?!\\d)");
  private static final Pattern OURS = Pattern.compile("-\\d{17}-\\d{5,}(?:[_.].*)?$");
  private static final Pattern EXTENSION = Pattern.compile("\\.[A-Za-z0-9]{1,16}$");

  private InPlaceNames() {}

  /** The number at the start of a name like {@code 000003_0}; empty for any other name. */
  static String hiveBucket(String name) {
    Matcher hive = HIVE.matcher(name);
    return hive.matches() && !OURS.matcher(name).find() ? hive.group(1) : "";
  }

  static String extension(String name) {
    Matcher extension = EXTENSION.matcher(name);
    return extension.find() ? extension.group() : "";
  }

  /**
   * Sorts beside the first input. It holds the run, so that no cache takes it for an earlier file,
   * and keeps an extension that the inputs share, by which readers may be picking their files.
   */
  static String output(List<String> inputs, long run, int number) {
    String first = inputs.get(0);
    String extension = extension(first);
    boolean shared =
        !extension.isEmpty() && inputs.stream().allMatch(name -> name.endsWith(extension));
    String prefix = OutputNames.stem(OURS.matcher(first).replaceFirst("")) + "-" + run + "-";
    return OutputNames.numbered(prefix, number, FileNames.bucketSuffix(first))
        + (shared ? extension : OutputNames.EXTENSION);
  }

  /** A name in the same bucket as {@code name}, as Hive would give the next file. */
  static String nextHiveCopy(String name, Set<String> taken) {
    String bucket = hiveBucket(name);
    int last = 0;
    for (String other : taken) {
      Matcher copy = HIVE_COPY.matcher(other);
      if (other.startsWith(bucket) && copy.find()) {
        last = Math.max(last, Integer.parseInt(copy.group(1)));
      }
    }
    return bucket + "_0_copy_" + (last + 1) + extension(name);
  }

  /** The name itself if it is free. */
  static String free(String name, Set<String> taken) {
    if (taken.contains(name) && !hiveBucket(name).isEmpty()) {
      return nextHiveCopy(name, taken);
    }
    String free = name;
    for (int copy = 2; taken.contains(free); copy++) {
      free = copy + "-" + name;
    }
    return free;
  }
}

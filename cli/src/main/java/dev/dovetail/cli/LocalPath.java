package dev.dovetail.cli;

import dev.dovetail.format.io.LocalStore;
import dev.dovetail.format.io.Location;
import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** Reads a path as a user types it. */
final class LocalPath {
  private static final Pattern URL = Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]*://");
  private static final String FILE_URL = "file://";

  private LocalPath() {}

  static boolean isUrl(String text) {
    return URL.matcher(text).lookingAt() && !text.startsWith(FILE_URL + "/");
  }

  /** Unlike a {@link Path}, a location can hold any name in any locale. */
  static Location locate(String text) {
    String path = plain(text);
    try {
      return Location.of(Path.of(path));
    } catch (InvalidPathException e) {
      if (File.separatorChar != '/' || path.indexOf(ProcessArguments.UNREADABLE) >= 0) {
        throw e;
      }
      return LocalStore.parse(path);
    }
  }

  static Path parse(String text) {
    try {
      return Path.of(plain(text));
    } catch (InvalidPathException e) {
      throw new TypeConversionException(
          "the locale cannot spell '" + text + "'; set LC_ALL=C.UTF-8");
    }
  }

  private static String plain(String text) {
    // Spark and Hadoop print local paths this way, without escapes.
    String path = text.startsWith(FILE_URL + "/") ? text.substring(FILE_URL.length()) : text;
    if (path.isEmpty()) {
      throw new TypeConversionException("the path is empty; use . for the current folder");
    }
    if (URL.matcher(path).lookingAt()) {
      throw new TypeConversionException(
          text + " is not a local path; copy or mount the files first");
    }
    return path;
  }
}

package dev.dovetail.cli;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** Reads a path as a user types it. */
final class LocalPath {
  private static final Pattern URL = Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]*://");
  private static final String FILE_URL = "file://";

  private LocalPath() {}

  /**
   * For a list of parameters, where picocli would report a failed conversion as a stray argument.
   */
  static List<Path> parseAll(List<String> texts) {
    return texts.stream().map(LocalPath::parse).toList();
  }

  static Path parse(String text) {
    // Spark and Hadoop print local paths this way, without escapes.
    String path = text.startsWith(FILE_URL + "/") ? text.substring(FILE_URL.length()) : text;
    if (path.isEmpty()) {
      throw new TypeConversionException("the path is empty; use . for the current folder");
    }
    if (URL.matcher(path).lookingAt()) {
      throw new TypeConversionException(
          text + " is not a local path; copy or mount the files first");
    }
    try {
      return Path.of(path);
    } catch (InvalidPathException e) {
      throw new TypeConversionException(
          "the locale cannot spell '" + text + "'; set LC_ALL=C.UTF-8");
    }
  }
}

package dev.dovetail.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** The process's arguments. */
final class ProcessArguments {
  /** What the JVM puts for a byte that the locale has no letter for. */
  static final char UNREADABLE = '\uFFFD';

  private ProcessArguments() {}

  /** Under an ASCII locale the JVM garbles accents, but Linux still has the bytes. */
  static String[] asTyped(String[] args) {
    if (String.join("", args).indexOf(UNREADABLE) < 0) {
      return args;
    }
    String[] words;
    try {
      words = Files.readString(Path.of("/proc/self/cmdline")).split("\0", -1);
    } catch (IOException notLinuxOrNotUtf8) {
      return args;
    }
    int end = words.length - 1;
    String[] typed = Arrays.copyOfRange(words, Math.max(0, end - args.length), end);
    // They differ if the JVM took the arguments from a file.
    return asciiPart(typed).equals(asciiPart(args)) ? typed : args;
  }

  private static String asciiPart(String[] words) {
    return String.join("\0", words).replaceAll("\\P{ASCII}", "");
  }
}

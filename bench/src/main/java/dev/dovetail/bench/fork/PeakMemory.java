package dev.dovetail.bench.fork;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The high-water mark of this process's resident memory, which only Linux lets us reset. */
final class PeakMemory {
  private static final Path RESET = Path.of("/proc/self/clear_refs");
  private static final Pattern MARK = Pattern.compile("VmHWM:\\s*(\\d+) kB");

  private PeakMemory() {}

  static void reset() throws IOException {
    if (Files.isWritable(RESET)) {
      Files.writeString(RESET, "5");
    }
  }

  static @Nullable Long bytes() throws IOException {
    if (!Files.isWritable(RESET)) {
      return null;
    }
    Matcher mark = MARK.matcher(Files.readString(Path.of("/proc/self/status")));
    return mark.find() ? Long.parseLong(mark.group(1)) << 10 : null;
  }
}

package dev.dovetail.bench.result;

import com.sun.management.OperatingSystemMXBean;
import dev.dovetail.bench.suite.Preset;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How and where a run was made. It names no folder, so that it can be published. */
public record Conditions(String command, String started, String machine, Preset preset) {
  private static final Path CPU_INFO = Path.of("/proc/cpuinfo");
  private static final Pattern CPU_MODEL = Pattern.compile("model name\\s*: (.+)");

  public static Conditions here(String command, Preset preset, Path scratch) throws IOException {
    OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    Matcher model = CPU_MODEL.matcher(Files.exists(CPU_INFO) ? Files.readString(CPU_INFO) : "");
    String machine =
        "%s cores (%s), %s GiB of memory, %s, %s %s, output on %s"
            .formatted(
                system.getAvailableProcessors(),
                model.find() ? model.group(1) : system.getArch(),
                system.getTotalMemorySize() >> 30,
                system.getName(),
                System.getProperty("java.vm.name"),
                System.getProperty("java.version"),
                Files.getFileStore(scratch).type());
    return new Conditions(command, Instant.now().toString(), machine, preset);
  }
}

package dev.dovetail.cli;

import java.io.PrintWriter;
import java.util.spi.ToolProvider;

/** The command line inside a running JVM. Calls share no state, and an interrupt cancels one. */
public final class DovetailTool implements ToolProvider {
  @Override
  public String name() {
    return "dovetail";
  }

  @Override
  public int run(PrintWriter out, PrintWriter err, String... args) {
    return Commands.run(new Console(out, err, false), args);
  }
}

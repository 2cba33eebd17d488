package dev.dovetail.bench;

import java.io.IOException;
import java.util.Arrays;

/** The entry point of {@code ./dovetail bench}. */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws IOException {
    org.openjdk.jmh.Main.main(
        args.length > 0 && args[0].equals("jmh") ? Arrays.copyOfRange(args, 1, args.length) : args);
  }
}

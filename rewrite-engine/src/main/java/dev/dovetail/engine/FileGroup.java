package dev.dovetail.engine;

import dev.dovetail.format.io.SourceFile;
import dev.dovetail.format.io.TargetFile;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Files to rewrite together, in the order that their rows keep.
 *
 * @param outputs gives the n-th output file, counted from 0; called once for each, in order
 */
public record FileGroup(
    List<SourceFile> inputs,
    WriteOptions options,
    InputPolicy policy,
    IntFunction<TargetFile> outputs) {
  public FileGroup {
    inputs = List.copyOf(inputs);
  }

  public long inputBytes() {
    long bytes = 0;
    for (SourceFile input : inputs) {
      bytes += input.length();
    }
    return bytes;
  }
}

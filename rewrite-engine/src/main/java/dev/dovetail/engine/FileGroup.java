package dev.dovetail.engine;

import dev.dovetail.format.io.SourceFile;
import dev.dovetail.format.io.TargetFile;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Files to rewrite together, in the order that their rows keep unless they are reordered.
 *
 * @param outputs gives the n-th output file, counted from 0; called once for each, in order. A
 *     reordering that splits names the files itself
 */
public record FileGroup(
    List<SourceFile> inputs,
    WriteOptions options,
    InputPolicy policy,
    IntFunction<TargetFile> outputs,
    @Nullable Reordering reordering) {

  public FileGroup {
    inputs = List.copyOf(inputs);
  }

  public FileGroup(
      List<SourceFile> inputs,
      WriteOptions options,
      InputPolicy policy,
      IntFunction<TargetFile> outputs) {
    this(inputs, options, policy, outputs, null);
  }

  public FileGroup withReordering(@Nullable Reordering value) {
    return new FileGroup(inputs, options, policy, outputs, value);
  }

  public long inputBytes() {
    long bytes = 0;
    for (SourceFile input : inputs) {
      bytes += input.length();
    }
    return bytes;
  }
}

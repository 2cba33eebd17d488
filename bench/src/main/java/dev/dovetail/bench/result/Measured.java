package dev.dovetail.bench.result;

import dev.dovetail.bench.fork.Timing;
import dev.dovetail.bench.peer.Rewrite;
import org.jspecify.annotations.Nullable;

/**
 * The figures of a cell that passed its checks.
 *
 * @param speedUp the baseline's time over this one's; null if the baseline was not measured
 */
public record Measured(
    Timing timing,
    @Nullable Double speedUp,
    FileStats input,
    FileStats output,
    Rewrite.Notes notes) {

  public double sizeRatio() {
    return output.sizeAgainst(input);
  }
}

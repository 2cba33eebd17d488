package dev.dovetail.bench.result;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What became of a cell.
 *
 * @param id suite, workload and contender, joined by slashes
 * @param dovetail whether the contender is Dovetail, rather than a peer
 * @param problem why a cell was declined or failed
 * @param measured null unless it passed
 */
public record CellResult(
    String id,
    String suite,
    String workload,
    String contender,
    boolean dovetail,
    String baseline,
    Status status,
    @Nullable String problem,
    @Nullable Measured measured) {

  /** Only a failure fails the run. */
  public enum Status {
    PASSED,
    DECLINED,
    FAILED;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}

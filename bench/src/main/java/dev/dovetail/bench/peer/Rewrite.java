package dev.dovetail.bench.peer;

import java.util.Map;

/** One job, ready to be timed. Before each run the job's table and output folder are reset. */
@FunctionalInterface
public interface Rewrite {
  /** What a run can say of itself, beyond the files that it leaves. */
  record Notes(String version, Map<String, Long> bytesByTier, Map<String, Long> counters) {
    public static Notes of(String version) {
      return new Notes(version, Map.of(), Map.of());
    }
  }

  Notes run() throws Exception;
}

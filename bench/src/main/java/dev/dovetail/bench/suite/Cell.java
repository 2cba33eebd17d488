package dev.dovetail.bench.suite;

import dev.dovetail.bench.peer.DovetailPeer;
import dev.dovetail.bench.peer.SparkPeer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One contender on one workload.
 *
 * @param contender the peer's name or, for Dovetail, that of its tier or setting
 * @param baseline the id of the cell whose time this one's is a ratio to, which runs earlier
 */
public record Cell(
    String suite,
    Workload workload,
    String contender,
    String peer,
    Map<String, String> options,
    @Nullable TierCheck tierCheck,
    String baseline) {

  static Cell ofPeer(String suite, Workload workload, String peer) {
    return new Cell(
        suite, workload, peer, peer, Map.of(), null, id(suite, workload, SparkPeer.NAME));
  }

  /** Dovetail's automatic choice. */
  static Cell ofAuto(String suite, Workload workload) {
    return ofDovetail(suite, workload, "auto", Map.of(), null);
  }

  static Cell ofTier(String suite, Workload workload, String tier) {
    return ofDovetail(suite, workload, tier, Map.of(DovetailPeer.TIER, tier), new TierCheck(tier));
  }

  private static Cell ofDovetail(
      String suite,
      Workload workload,
      String contender,
      Map<String, String> options,
      @Nullable TierCheck check) {
    String baseline = id(suite, workload, SparkPeer.NAME);
    return new Cell(suite, workload, contender, DovetailPeer.NAME, options, check, baseline);
  }

  Cell withOptions(Map<String, String> values) {
    return new Cell(suite, workload, contender, peer, values, tierCheck, baseline);
  }

  static String id(String suite, Workload workload, String contender) {
    return suite + "/" + workload.name() + "/" + contender;
  }

  public String id() {
    return id(suite, workload, contender);
  }
}

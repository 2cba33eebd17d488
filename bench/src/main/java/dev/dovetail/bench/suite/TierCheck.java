package dev.dovetail.bench.suite;

import dev.dovetail.bench.peer.DovetailPeer;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Holds a cell to its name: the bytes must have gone through this tier. */
public record TierCheck(String tier) {
  /** The share that a built-in tier may leave to others. A third party's may be a specialist. */
  public static final int REMAINDER_PERCENT = 1;

  public Optional<String> fault(Map<String, Long> bytesByTier) {
    long own = bytesByTier.getOrDefault(tier, 0L);
    long all = bytesByTier.values().stream().mapToLong(Long::longValue).sum();
    boolean exceedsRemainder = (all - own) * 100 > all * REMAINDER_PERCENT;
    return own == 0 || (exceedsRemainder && DovetailPeer.BUILT_IN_TIERS.contains(tier))
        ? Optional.of(
            "the %s tier took %s of %s bytes: %s"
                .formatted(tier, own, all, new TreeMap<>(bytesByTier)))
        : Optional.empty();
  }
}

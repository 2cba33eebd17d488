package dev.dovetail.bench.suite;

import dev.dovetail.bench.peer.DovetailPeer;
import dev.dovetail.bench.peer.Peer;
import dev.dovetail.format.spi.FileRewriter;
import java.util.Collection;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/** The names of the third-party tiers and peers that the class path has. */
public record Guests(List<String> tiers, List<String> peers) {
  public static Guests among(Collection<Peer> peers) {
    return new Guests(
        ServiceLoader.load(FileRewriter.class).stream()
            .map(provider -> provider.get().name())
            .filter(name -> !DovetailPeer.BUILT_IN_TIERS.contains(name))
            .distinct()
            .sorted()
            .toList(),
        peers.stream()
            .filter(peer -> !peer.getClass().getPackageName().equals(Peer.class.getPackageName()))
            .map(Peer::name)
            .toList());
  }

  /** A cell for each of them. */
  List<Cell> cells(String suite, Workload workload) {
    return Stream.concat(
            tiers.stream().map(tier -> Cell.ofTier(suite, workload, tier)),
            peers.stream().map(peer -> Cell.ofPeer(suite, workload, peer)))
        .toList();
  }
}

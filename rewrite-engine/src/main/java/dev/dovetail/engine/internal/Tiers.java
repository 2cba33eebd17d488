package dev.dovetail.engine.internal;

import dev.dovetail.format.io.SourceFile;
import dev.dovetail.format.spi.ChunkPlan;
import dev.dovetail.format.spi.FileRewriter;
import dev.dovetail.format.spi.Offer;
import dev.dovetail.format.spi.Piece;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The rewriters in use, and the choice among them. */
public final class Tiers {
  private static final List<String> BUILT_IN = List.of("rowgroup", "page", "row");

  record Choice(FileRewriter rewriter, Offer.Accept offer) {}

  private final FileRewriter[] rewriters;
  private final Set<String> found;

  private Tiers(Collection<FileRewriter> rewriters, Set<String> found) {
    this.rewriters = rewriters.toArray(new FileRewriter[0]);
    this.found = found;
  }

  /** Loads the rewriters of these names or, without any, all that are found. */
  public static Tiers load(Set<String> wanted) {
    // Sorted, so that a tie does not depend on the order of the class path.
    Map<String, FileRewriter> byName = new TreeMap<>();
    for (ClassLoader loader :
        Arrays.asList(
            Thread.currentThread().getContextClassLoader(), Tiers.class.getClassLoader())) {
      if (byName.isEmpty()) {
        ServiceLoader.load(FileRewriter.class, loader)
            .forEach(rewriter -> byName.putIfAbsent(rewriter.name(), rewriter));
      }
    }
    Set<String> found = new TreeSet<>(byName.keySet());
    for (String name : wanted) {
      if (!found.contains(name)) {
        throw new IllegalArgumentException(
            BUILT_IN.contains(name)
                ? whyAbsent(name, found)
                : "there is no tier '"
                    + name
                    + "'; the class path has "
                    + String.join(", ", found));
      }
    }
    if (!wanted.isEmpty()) {
      byName.keySet().retainAll(wanted);
    }
    return new Tiers(byName.values(), found);
  }

  public List<String> names() {
    return Arrays.stream(rewriters).map(FileRewriter::name).toList();
  }

  /** The cheapest rewriter that accepts a piece of a file. */
  Choice choose(Piece piece, ChunkPlan plan, SourceFile file) throws IOException {
    FileRewriter best = null;
    Offer.Accept bestOffer = null;
    for (FileRewriter rewriter : rewriters) {
      if (rewriter.offer(piece, plan) instanceof Offer.Accept offer
          && (bestOffer == null || offer.cost() < bestOffer.cost())) {
        best = rewriter;
        bestOffer = offer;
      }
    }
    if (best == null || bestOffer == null) {
      throw new IOException(
          file.name()
              + ": no tier can take the column '"
              + plan.column()
              + "': "
              + reasons(piece, plan));
    }
    return new Choice(best, bestOffer);
  }

  private String reasons(Piece piece, ChunkPlan plan) {
    List<String> reasons = new ArrayList<>();
    for (FileRewriter rewriter : rewriters) {
      reasons.add(rewriter.name() + ": " + rewriter.offer(piece, plan).reason());
    }
    for (String name : BUILT_IN) {
      if (!names().contains(name)) {
        reasons.add(whyAbsent(name, found));
      }
    }
    return String.join("; ", reasons);
  }

  private static String whyAbsent(String name, Set<String> found) {
    return "the "
        + name
        + " tier is "
        + (found.contains(name)
            ? "not among --tiers"
            : "missing: add dovetail-rewrite-" + name + " to the class path");
  }
}

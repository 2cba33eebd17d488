package dev.dovetail.verify.internal;

import dev.dovetail.engine.ProgressListener;
import dev.dovetail.engine.Verifier;
import dev.dovetail.format.io.ByteSource;
import dev.dovetail.format.io.SourceFile;
import dev.dovetail.verify.Comparison;
import dev.dovetail.verify.Difference;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files that two sides have in the same relative folder. */
public record FolderPair(
    String relative, List<? extends SourceFile> before, List<? extends SourceFile> after) {
  private static final int STEP = 4 << 20;

  /** Compares in order first, which is exact and usually enough. */
  public Comparison.Folder compare(
      DroppedColumns dropped, boolean mergedSchemas, Workers workers, ProgressListener progress)
      throws IOException {
    return compare(
        leaves -> SchemaRules.ofRows(new Verifier.Changes(dropped.among(leaves), mergedSchemas)),
        workers,
        progress);
  }

  /** Null if the sides hold the same rows, in whatever order. */
  public @Nullable Difference difference(SchemaRules rules, Workers workers) throws IOException {
    return compare(leaves -> rules, workers, ProgressListener.NONE).difference();
  }

  private Comparison.Folder compare(
      Function<Stream<Leaf>, SchemaRules> rulesFor, Workers workers, ProgressListener progress)
      throws IOException {
    StoredFile.Layouts layouts = new StoredFile.Layouts();
    Side old = Side.of(before, layouts, workers);
    Side now = Side.of(after, layouts, workers);
    List<String> identical = pairUnreadable(old, now);
    SchemaRules rules = rulesFor.apply(Stream.concat(old.leaves(), now.leaves()));
    Optional<OrderedComparison.Found> positional =
        new OrderedComparison(rules, workers).find(old.files(), now.files(), progress);
    Difference difference =
        positional.isEmpty()
            ? null
            : new UnorderedComparison(old, now, rules, layouts, workers)
                .difference(positional.get(), progress);
    return new Comparison.Folder(
        relative, old.rows(), now.rows(), positional.isEmpty(), difference, identical);
  }

  /** A file whose rows cannot be read, such as an encrypted one, needs a copy on the other side. */
  private static List<String> pairUnreadable(Side old, Side now) throws IOException {
    Map<SourceFile, IOException> unpaired = new LinkedHashMap<>(now.unreadable());
    for (Map.Entry<SourceFile, IOException> file : old.unreadable().entrySet()) {
      if (!removeCopy(file.getKey(), unpaired.keySet())) {
        throw file.getValue();
      }
    }
    if (!unpaired.isEmpty()) {
      throw unpaired.values().iterator().next();
    }
    return old.unreadable().keySet().stream().map(SourceFile::name).toList();
  }

  private static boolean removeCopy(SourceFile file, Set<SourceFile> others) throws IOException {
    for (SourceFile other : others) {
      if (other.length() == file.length() && haveSameBytes(file, other)) {
        return others.remove(other);
      }
    }
    return false;
  }

  private static boolean haveSameBytes(SourceFile a, SourceFile b) throws IOException {
    byte[] ofA = new byte[(int) Math.min(STEP, a.length())];
    byte[] ofB = new byte[ofA.length];
    try (ByteSource first = a.open();
        ByteSource second = b.open()) {
      for (long at = 0; at < a.length(); at += STEP) {
        int count = (int) Math.min(STEP, a.length() - at);
        first.read(at, ofA, 0, count);
        second.read(at, ofB, 0, count);
        if (!Arrays.equals(ofA, 0, count, ofB, 0, count)) {
          return false;
        }
      }
    }
    return true;
  }
}

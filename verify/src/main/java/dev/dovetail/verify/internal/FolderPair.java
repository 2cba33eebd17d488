package dev.dovetail.verify.internal;

import dev.dovetail.engine.ProgressListener;
import dev.dovetail.engine.Verifier;
import dev.dovetail.format.io.LocalSourceFile;
import dev.dovetail.format.io.SourceFile;
import dev.dovetail.verify.Comparison;
import dev.dovetail.verify.Difference;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The files that two sides have in the same relative folder. */
public record FolderPair(Path relative, List<LocalSourceFile> before, List<LocalSourceFile> after) {
  /** Compares in order first, which is exact and usually enough. */
  public Comparison.Folder compare(
      DroppedColumns dropped, boolean mergedSchemas, Workers workers, ProgressListener progress)
      throws IOException {
    StoredFile.Layouts layouts = new StoredFile.Layouts();
    Side old = Side.of(before, layouts, workers);
    Side now = Side.of(after, layouts, workers);
    List<String> identical = pairUnreadable(old, now);
    SchemaRules rules =
        SchemaRules.ofRows(
            new Verifier.Changes(
                dropped.among(Stream.concat(old.leaves(), now.leaves())), mergedSchemas));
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
    Map<LocalSourceFile, IOException> unpaired = new LinkedHashMap<>(now.unreadable());
    for (Map.Entry<LocalSourceFile, IOException> file : old.unreadable().entrySet()) {
      if (!removeCopy(file.getKey(), unpaired.keySet())) {
        throw file.getValue();
      }
    }
    if (!unpaired.isEmpty()) {
      throw unpaired.values().iterator().next();
    }
    return old.unreadable().keySet().stream().map(SourceFile::name).toList();
  }

  private static boolean removeCopy(LocalSourceFile file, Set<LocalSourceFile> others)
      throws IOException {
    for (LocalSourceFile other : others) {
      if (other.length() == file.length() && Files.mismatch(file.path(), other.path()) < 0) {
        return others.remove(other);
      }
    }
    return false;
  }
}

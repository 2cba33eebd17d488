package dev.dovetail.verify.internal;

import dev.dovetail.engine.Verifier;
import dev.dovetail.verify.Difference;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Which schemas may follow from which. */
public final class SchemaRules {
  private final Verifier.Changes changes;
  private final boolean exact;

  private SchemaRules(Verifier.Changes changes, boolean exact) {
    this.changes = changes;
    this.exact = exact;
  }

  /** A rewrite must also keep what does not show in rows: field ids, column order, nullability. */
  public static SchemaRules ofRewrite(Verifier.Changes changes) {
    return new SchemaRules(changes, true);
  }

  /** For files of any writers, which need only agree on names, types and their meaning. */
  public static SchemaRules ofRows(Verifier.Changes changes) {
    return new SchemaRules(changes, false);
  }

  boolean allowsWidening() {
    return changes.mergedSchemas();
  }

  boolean isDropped(Leaf leaf) {
    List<String> path = leaf.storedPath();
    return IntStream.rangeClosed(1, path.size())
        .anyMatch(length -> changes.droppedFields().contains(path.subList(0, length)));
  }

  /** Null if rows of the first file may be written with the schema of the second. */
  @Nullable Difference check(Layout before, String beforeFile, Layout after, String afterFile) {
    int lastIndex = -1;
    for (Leaf old : before.leaves()) {
      Leaf now = after.find(old);
      if (isDropped(old)) {
        if (now != null) {
          return differs(now, afterFile, "should have been dropped, but is in " + afterFile);
        }
      } else if (now == null) {
        if (!(allowsWidening() && old.type().isAlwaysNull())) {
          return differs(old, afterFile, "of " + beforeFile + " is missing from " + afterFile);
        }
      } else {
        Change change = change(old, now, lastIndex);
        if (change != null) {
          return differs(
              old,
              afterFile,
              "is "
                  + change.from()
                  + " in "
                  + beforeFile
                  + ", but "
                  + change.to()
                  + " in "
                  + afterFile);
        }
        lastIndex = now.index();
      }
    }
    for (Leaf now : after.leaves()) {
      if (before.find(now) == null && (!changes.mergedSchemas() || isDropped(now))) {
        return differs(now, afterFile, "of " + afterFile + " is not in " + beforeFile);
      }
    }
    return null;
  }

  private record Change(String from, String to) {}

  private @Nullable Change change(Leaf old, Leaf now, int lastIndex) {
    ValueType from = old.type();
    ValueType to = now.type();
    if (!(allowsWidening() ? from.widensTo(to) : from.name().equals(to.name()))) {
      return new Change(from.name(), to.name());
    }
    if (exact && !from.isAlwaysNull() && !from.origin().equals(to.origin())) {
      return new Change("written " + from.origin(), to.origin());
    }
    if (!exact || changes.mergedSchemas()) {
      return null;
    }
    if (!Arrays.equals(old.depths(), now.depths())) {
      return new Change(repetitions(old), repetitions(now));
    }
    Type.ID oldId = old.fields().get(old.fields().size() - 1).getId();
    Type.ID newId = now.fields().get(now.fields().size() - 1).getId();
    if (oldId != null && !oldId.equals(newId)) {
      return new Change("field " + oldId, newId == null ? "has no id" : "field " + newId);
    }
    return now.index() > lastIndex
        ? null
        : new Change("at position " + old.index(), "at " + now.index());
  }

  private static String repetitions(Leaf leaf) {
    return leaf.steps().stream()
        .map(step -> step.optional() ? "optional" : "required")
        .collect(Collectors.joining("."));
  }

  private static Difference differs(Leaf column, String file, String how) {
    return new Difference("column " + column + " " + how, file, column.toString(), null);
  }
}

package dev.dovetail.engine;

import dev.dovetail.format.io.SourceFile;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/**
 * Reads outputs back and compares them with their inputs before they are published. The module
 * {@code dovetail-verify} has one that shares no decoding with the engine. Many threads call it at
 * once.
 */
public interface Verifier {
  /**
   * Returns only if the outputs hold exactly the rows of the inputs, in the same order unless they
   * were reordered.
   *
   * @throws VerificationException if they do not
   * @throws IOException if a file cannot be read, so that nothing is proven
   */
  void verify(List<SourceFile> inputs, List<SourceFile> outputs, Changes changes)
      throws IOException;

  /**
   * The changes that were asked for. Any other is a difference.
   *
   * @param droppedFields fields that must be gone, with all that is under them. Each is the names
   *     from the top-level field down, as an input's footer has them, such as {@code [tags, list,
   *     element, id]}
   * @param mergedSchemas whether columns may be added as nulls, made optional and widened
   */
  record Changes(Set<List<String>> droppedFields, boolean mergedSchemas, boolean reordered) {
    public static final Changes NONE = new Changes(Set.of(), false);

    public Changes(Set<List<String>> droppedFields, boolean mergedSchemas) {
      this(droppedFields, mergedSchemas, false);
    }

    public Changes withRowsReordered() {
      return new Changes(droppedFields, mergedSchemas, true);
    }

    public Changes {
      droppedFields = Set.copyOf(droppedFields);
    }
  }
}

package dev.dovetail.engine.folder.internal.keys;

import dev.dovetail.engine.folder.internal.schema.Node;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.apache.arrow.flatbuf.Type;
import org.jspecify.annotations.Nullable;

/**
 * What an Arrow schema says of one field, its children aside.
 *
 * @param source the Parquet field that it describes
 * @param index the type of a dictionary's indexes; null for a field without a dictionary
 */
record ArrowField(
    Node source,
    String name,
    ArrowType type,
    @Nullable ArrowType index,
    boolean ordered,
    Map<String, @Nullable String> metadata) {
  private static final ArrowType WIDE_INDEX = ArrowType.of(Type.Int, Integer.SIZE, 1);
  private static final String FIELD_ID = "PARQUET:field_id";
  private static final String EXTENSION = "ARROW:extension:";

  static ArrowField inferred(Node node) {
    return new ArrowField(node, node.name(), ArrowType.inferred(node), null, false, Map.of());
  }

  /** Empty if readers would make the same of the field without the Arrow schema. */
  String meaning() {
    Map<String, @Nullable String> own = new TreeMap<>(metadata);
    own.remove(FIELD_ID);
    return (type.plain().equals(ArrowType.inferred(source)) ? "" : type.plain().toString())
        + (index == null ? "" : ordered ? " ordered dictionary" : " dictionary")
        + (own.isEmpty() ? "" : own.toString());
  }

  /** Whether merged dictionaries could outgrow the indexes. Ordered ones only merge when equal. */
  boolean hasNarrowIndex() {
    return index != null && !ordered && index.parameters().get(0) < Integer.SIZE;
  }

  /** The same, for the field as an output has it. */
  ArrowField describing(Node output) {
    boolean widened = !ArrowType.inferred(source).equals(ArrowType.inferred(output));
    boolean reshaped = widened || source.leaves().size() != output.leaves().size();
    return new ArrowField(
        output,
        name,
        widened ? ArrowType.inferred(output) : type,
        hasNarrowIndex() ? WIDE_INDEX : index,
        ordered,
        reshaped ? withoutExtension() : metadata);
  }

  /** The same field as a list of any length, or as the plain parent of one. */
  ArrowField withFreeLength() {
    return new ArrowField(
        source,
        name,
        isFixedSizeList() ? ArrowType.of(Type.List) : type,
        index,
        ordered,
        withoutExtension());
  }

  boolean isFixedSizeList() {
    return type.kind() == Type.FixedSizeList;
  }

  /** An extension type refuses storage of another shape than its own. */
  private Map<String, @Nullable String> withoutExtension() {
    Map<String, @Nullable String> kept = new LinkedHashMap<>(metadata);
    kept.keySet().removeIf(key -> key.startsWith(EXTENSION));
    return kept;
  }
}

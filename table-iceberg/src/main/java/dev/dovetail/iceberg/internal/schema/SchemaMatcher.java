package dev.dovetail.iceberg.internal.schema;

import dev.dovetail.format.decode.PieceDecoder;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.Field;
import dev.dovetail.format.schema.LogicalType;
import dev.dovetail.format.schema.LogicalType.Simple;
import dev.dovetail.format.schema.PhysicalType;
import dev.dovetail.format.schema.Repetition;
import dev.dovetail.format.schema.Schema;
import dev.dovetail.iceberg.internal.schema.ColumnMatch.Place;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Pairs the fields of two schemas by their ids. Names and order do not count. Lists have three
 * levels.
 */
final class SchemaMatcher {
  private static final Set<LogicalType> PLAIN_BYTES =
      Set.of(Simple.NONE, Simple.STRING, Simple.ENUM, Simple.JSON, Simple.BSON, Simple.UUID);

  /** A stored field, with the position of its first leaf. */
  private record Located(Field field, int firstLeaf) {}

  private final Schema wanted;
  private final Schema file;
  private final List<Place> places = new ArrayList<>();

  private SchemaMatcher(Schema wanted, Schema file) {
    this.wanted = wanted;
    this.file = file;
  }

  static ColumnMatch match(Schema wanted, Schema file) {
    SchemaMatcher matcher = new SchemaMatcher(wanted, file);
    return matcher.matchStruct(wanted.fields(), locate(file.fields(), 0), 0)
        ? new ColumnMatch.Found(matcher.places)
        : new ColumnMatch.Foreign(
            "it stores the column "
                + wanted.columns().get(matcher.places.size())
                + " in another form");
  }

  private boolean matchStruct(List<Field> fields, List<Located> stored, int depth) {
    Map<@Nullable Integer, Located> byId = new HashMap<>();
    for (Located child : stored) {
      if (child.field.logicalType() != Simple.NULL
          && byId.put(child.field.id(), child) != null
          && child.field.id() != null) {
        return false;
      }
    }
    Place absent = new Place(depth, depth == 0 ? null : leastRepeatedLeaf(stored));
    for (Field field : fields) {
      Located found = byId.get(field.id());
      if (found == null && (depth == 0 || absent.leaf() != null)) {
        places.addAll(Collections.nCopies(leafCount(field), absent));
      } else if (found == null || !matchField(field, found, depth + 1)) {
        return false;
      }
    }
    return true;
  }

  private boolean matchField(Field field, Located stored, int depth) {
    if (stored.field.repetition() == Repetition.REPEATED
        || !Objects.equals(field.id(), stored.field.id())) {
      return false;
    }
    if (!(field instanceof Field.Group group)) {
      return stored.field instanceof Field.Leaf && matchLeaf(stored);
    }
    if (!(stored.field instanceof Field.Group storedGroup)) {
      return false;
    }
    List<Located> children = locate(storedGroup.children(), stored.firstLeaf);
    if (group.logicalType() instanceof LogicalType.Variant) {
      return matchVariant(group, children);
    }
    if (!group.logicalType().equals(storedGroup.logicalType())) {
      return false;
    }
    if (group.logicalType() == Simple.NONE) {
      return matchStruct(group.children(), children, depth);
    }
    if (children.size() != 1 || children.get(0).field.repetition() != Repetition.REPEATED) {
      return false;
    }
    List<Field> entry = ((Field.Group) group.children().get(0)).children();
    return matchEntry(entry, children.get(0), depth + 1);
  }

  /** The element of a list, or the key and value of a map. */
  private boolean matchEntry(List<Field> fields, Located repeated, int depth) {
    if (!(repeated.field instanceof Field.Group group)
        || group.children().size() != fields.size()) {
      return false;
    }
    List<Located> stored = locate(group.children(), repeated.firstLeaf);
    return IntStream.range(0, fields.size())
        .allMatch(i -> matchField(fields.get(i), stored.get(i), depth + 1));
  }

  /** The parts of a variant have names but no ids. A shredded one has a third part. */
  private boolean matchVariant(Field.Group variant, List<Located> stored) {
    return stored.size() == variant.children().size()
        && variant.children().stream()
            .allMatch(
                part ->
                    stored.stream()
                        .anyMatch(
                            found ->
                                found.field instanceof Field.Leaf
                                    && found.field.name().equals(part.name())
                                    && found.field.repetition() == part.repetition()
                                    && matchLeaf(found)));
  }

  private boolean matchLeaf(Located stored) {
    Column column = file.columns().get(stored.firstLeaf);
    if (!hasSameMeaning(column, next()) || !PieceDecoder.canConvert(column, next())) {
      return false;
    }
    places.add(new Place(next().path().size(), column));
    return true;
  }

  private Column next() {
    return wanted.columns().get(places.size());
  }

  /** Whether the annotations differ only in ways that Iceberg's readers ignore. */
  private static boolean hasSameMeaning(Column stored, Column column) {
    LogicalType from = stored.leaf().logicalType();
    LogicalType to = column.leaf().logicalType();
    if (to instanceof LogicalType.Decimal) {
      return from instanceof LogicalType.Decimal;
    }
    if (stored.type() == PhysicalType.INT96) {
      return to instanceof LogicalType.Timestamp;
    }
    if (to instanceof LogicalType.Timestamp a && from instanceof LogicalType.Timestamp b) {
      return a.unit() == b.unit();
    }
    if (to instanceof LogicalType.Time a && from instanceof LogicalType.Time b) {
      return a.unit() == b.unit();
    }
    // Files in which the sign makes a difference are not taken.
    if (from instanceof LogicalType.Int) {
      return to == Simple.NONE;
    }
    return from.equals(to)
        || (from == Simple.NONE && stored.type() == column.type())
        || (isBytes(from) && isBytes(to));
  }

  private static boolean isBytes(LogicalType type) {
    return PLAIN_BYTES.contains(type)
        || type instanceof LogicalType.Geometry
        || type instanceof LogicalType.Geography;
  }

  /** The leaf with the fewest levels to read. It may belong to a column that has been dropped. */
  private @Nullable Column leastRepeatedLeaf(List<Located> fields) {
    return fields.stream()
        .flatMap(
            at -> file.columns().subList(at.firstLeaf, at.firstLeaf + leafCount(at.field)).stream())
        .min(Comparator.comparingInt(Column::maxRepetitionLevel))
        .orElse(null);
  }

  private static List<Located> locate(List<Field> fields, int firstLeaf) {
    List<Located> located = new ArrayList<>();
    int leaf = firstLeaf;
    for (Field field : fields) {
      located.add(new Located(field, leaf));
      leaf += leafCount(field);
    }
    return located;
  }

  private static int leafCount(Field field) {
    return field instanceof Field.Group group
        ? group.children().stream().mapToInt(SchemaMatcher::leafCount).sum()
        : 1;
  }
}

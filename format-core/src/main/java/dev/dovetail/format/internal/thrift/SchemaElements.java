package dev.dovetail.format.internal.thrift;

import dev.dovetail.format.InvalidParquetException;
import dev.dovetail.format.Limits;
import dev.dovetail.format.UnsupportedParquetException;
import dev.dovetail.format.schema.Field;
import dev.dovetail.format.schema.LogicalType;
import dev.dovetail.format.schema.PhysicalType;
import dev.dovetail.format.schema.Repetition;
import dev.dovetail.format.schema.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.apache.parquet.format.SchemaElement;

/** A schema to and from the depth-first list that a footer holds. */
final class SchemaElements {
  private SchemaElements() {}

  static Schema read(List<SchemaElement> elements) throws IOException {
    Iterator<SchemaElement> rest = elements.iterator();
    SchemaElement root = next(rest);
    List<Field> fields = readChildren(root, LogicalType.Simple.NONE, rest, 1);
    if (rest.hasNext()) {
      throw new InvalidParquetException("the schema has fields outside its root");
    }
    return new Schema(root.name, fields);
  }

  private static List<Field> readChildren(
      SchemaElement parent, LogicalType parentType, Iterator<SchemaElement> rest, int depth)
      throws IOException {
    if (depth > Limits.NESTING_DEPTH) {
      throw new UnsupportedParquetException(
          "its schema nests deeper than " + Limits.NESTING_DEPTH + " levels");
    }
    List<Field> children = new ArrayList<>();
    for (int i = 0; i < parent.num_children; i++) {
      SchemaElement element = next(rest);
      if (!element.isSetRepetition_type()) {
        throw invalid(element, "has no repetition");
      }
      Repetition repetition = Enums.REPETITION.read(element.repetition_type);
      LogicalType logical = AnnotationReader.read(element, parentType);
      if (logical instanceof LogicalType.Int integer
          && !Set.of(8, 16, 32, 64).contains(integer.bits())) {
        throw invalid(element, "is an integer of " + integer.bits() + " bits");
      }
      Integer id = element.isSetField_id() ? Integer.valueOf(element.field_id) : null;
      if (element.num_children > 0 || !element.isSetType()) {
        children.add(
            new Field.Group(
                element.name,
                repetition,
                logical,
                id,
                readChildren(element, logical, rest, depth + 1)));
      } else if (logical == LogicalType.Simple.MAP || logical == LogicalType.Simple.LIST) {
        throw invalid(element, "is a " + logical + " without fields");
      } else {
        children.add(
            new Field.Leaf(
                element.name,
                repetition,
                logical,
                id,
                Enums.TYPE.read(element.type),
                length(element)));
      }
    }
    return children;
  }

  private static int length(SchemaElement leaf) throws InvalidParquetException {
    if (Enums.TYPE.read(leaf.type) != PhysicalType.FIXED_LEN_BYTE_ARRAY) {
      return 0;
    }
    if (leaf.type_length <= 0) {
      throw invalid(leaf, "has a length of " + leaf.type_length);
    }
    return leaf.type_length;
  }

  private static SchemaElement next(Iterator<SchemaElement> rest) throws InvalidParquetException {
    if (!rest.hasNext()) {
      throw new InvalidParquetException("the schema ends early");
    }
    return rest.next();
  }

  private static InvalidParquetException invalid(SchemaElement element, String fault) {
    return new InvalidParquetException("the field '" + element.name + "' " + fault);
  }

  static List<SchemaElement> write(Schema schema) {
    List<SchemaElement> elements = new ArrayList<>();
    elements.add(new SchemaElement(schema.name()).setNum_children(schema.fields().size()));
    write(schema.fields(), elements);
    return elements;
  }

  private static void write(List<Field> fields, List<SchemaElement> elements) {
    for (Field field : fields) {
      SchemaElement element =
          new SchemaElement(field.name())
              .setRepetition_type(Enums.REPETITION.write(field.repetition()));
      elements.add(element);
      AnnotationWriter.write(field.logicalType(), element);
      Integer id = field.id();
      if (id != null) {
        element.setField_id(id);
      }
      if (field instanceof Field.Group group) {
        element.setNum_children(group.children().size());
        write(group.children(), elements);
      } else if (field instanceof Field.Leaf leaf) {
        element.setType(Enums.TYPE.write(leaf.type()));
        if (leaf.length() > 0) {
          element.setType_length(leaf.length());
        }
      }
    }
  }
}

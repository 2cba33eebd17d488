package dev.dovetail.engine.folder.internal.keys;

import com.google.flatbuffers.FlatBufferBuilder;
import dev.dovetail.engine.folder.internal.schema.Node;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import org.apache.arrow.flatbuf.DictionaryEncoding;
import org.apache.arrow.flatbuf.DictionaryKind;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.Type;
import org.jspecify.annotations.Nullable;

/**
 * The value of {@code ARROW:schema}: a schema message of Arrow's IPC format, in Base64.
 *
 * @param fields by path
 * @param metadata the schema's own keys, which Arrow's readers prefer to the footer's
 */
record ArrowSchema(Map<List<String>, ArrowField> fields, Map<String, @Nullable String> metadata) {
  /** Precedes a message's length since Arrow 0.15. */
  private static final int CONTINUATION = -1;

  private static final int ALIGNMENT = 8;

  /** Follows the Parquet schema, so that a damaged message cannot lead it in circles. */
  static ArrowSchema read(String value, Node root) {
    try {
      ByteBuffer bytes =
          ByteBuffer.wrap(Base64.getDecoder().decode(value)).order(ByteOrder.LITTLE_ENDIAN);
      bytes.position(bytes.getInt(0) == CONTINUATION ? 2 * Integer.BYTES : Integer.BYTES);
      Message message = Message.getRootAsMessage(bytes.slice());
      if (message.headerType() != MessageHeader.Schema) {
        throw new UnusableKeyException("not a schema message");
      }
      Schema schema = (Schema) message.header(new Schema());
      Map<List<String>, ArrowField> fields = new HashMap<>();
      readChildren(schema.fieldsLength(), schema::fields, root, List.of(), fields);
      return new ArrowSchema(
          fields, readMetadata(schema.customMetadataLength(), schema::customMetadata));
    } catch (RuntimeException e) {
      // FlatBuffers checks nothing itself: damage shows as whatever the buffer throws.
      throw new UnusableKeyException(e);
    }
  }

  private static void readChildren(
      int count,
      IntFunction<Field> children,
      Node parent,
      List<String> path,
      Map<List<String>, ArrowField> fields) {
    if (count != parent.children().size()) {
      throw new UnusableKeyException("other fields than the file's");
    }
    for (int i = 0; i < count; i++) {
      Node node = parent.children().get(i);
      Field field = children.apply(i);
      List<String> childPath = Node.path(path, node.name());
      boolean misnamed = parent.kind() == Node.Kind.STRUCT && !node.name().equals(field.name());
      if (misnamed || fields.put(childPath, readField(field, node)) != null) {
        throw new UnusableKeyException("other names than the file's, or one name twice");
      }
      Field holder =
          node.kind() == Node.Kind.MAP && field.childrenLength() == 1 ? field.children(0) : field;
      readChildren(holder.childrenLength(), holder::children, node, childPath, fields);
    }
  }

  private static ArrowField readField(Field field, Node node) {
    DictionaryEncoding dictionary = field.dictionary();
    ArrowType index = null;
    if (dictionary != null) {
      index =
          dictionary.indexType() == null
              ? ArrowType.of(Type.Int, Integer.SIZE, 1)
              : ArrowType.read(dictionary.indexType());
    }
    return new ArrowField(
        node,
        Objects.toString(field.name(), ""),
        ArrowType.read(field),
        index,
        dictionary != null && dictionary.isOrdered(),
        readMetadata(field.customMetadataLength(), field::customMetadata));
  }

  private static Map<String, @Nullable String> readMetadata(
      int count, IntFunction<KeyValue> entries) {
    Map<String, @Nullable String> metadata = new LinkedHashMap<>();
    for (int i = 0; i < count; i++) {
      KeyValue entry = entries.apply(i);
      metadata.put(Objects.requireNonNull(entry.key()), entry.value());
    }
    return metadata;
  }

  /** Describes a Parquet schema, whose fields may be fewer, more or wider than those here. */
  String write(Node root) {
    FlatBufferBuilder out = new FlatBufferBuilder();
    int top = Schema.createFieldsVector(out, writeChildren(out, root, List.of()));
    int schema = Schema.createSchema(out, Endianness.Little, top, writeMetadata(out, metadata), 0);
    out.finish(Message.createMessage(out, MetadataVersion.V5, MessageHeader.Schema, schema, 0, 0));
    byte[] message = out.sizedByteArray();
    int padded = (message.length + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    ByteBuffer bytes =
        ByteBuffer.allocate(2 * Integer.BYTES + padded).order(ByteOrder.LITTLE_ENDIAN);
    return Base64.getEncoder()
        .encodeToString(bytes.putInt(CONTINUATION).putInt(padded).put(message).array());
  }

  private int[] writeChildren(FlatBufferBuilder out, Node parent, List<String> path) {
    int[] offsets = new int[parent.children().size()];
    for (int i = 0; i < offsets.length; i++) {
      Node node = parent.children().get(i);
      List<String> childPath = Node.path(path, node.name());
      int[] children = writeChildren(out, node, childPath);
      if (node.kind() == Node.Kind.MAP) {
        ArrowField entries =
            new ArrowField(node, "entries", ArrowType.of(Type.Struct_), null, false, Map.of());
        children = new int[] {writeField(out, entries, false, children)};
      }
      ArrowField known = fields.get(childPath);
      offsets[i] =
          writeField(
              out,
              known == null ? ArrowField.inferred(node) : known.describing(node),
              node.nullable(),
              children);
    }
    return offsets;
  }

  private static int writeField(
      FlatBufferBuilder out, ArrowField field, boolean nullable, int[] children) {
    int dictionary = 0;
    if (field.index() != null) {
      int index = field.index().write(out);
      // A dictionary's id only has to be unique, as this offset is.
      dictionary =
          DictionaryEncoding.createDictionaryEncoding(
              out, index, index, field.ordered(), DictionaryKind.DenseArray);
    }
    return Field.createField(
        out,
        out.createString(field.name()),
        nullable,
        field.type().kind(),
        field.type().write(out),
        dictionary,
        Field.createChildrenVector(out, children),
        writeMetadata(out, field.metadata()));
  }

  private static int writeMetadata(FlatBufferBuilder out, Map<String, @Nullable String> metadata) {
    int[] entries =
        metadata.entrySet().stream()
            .mapToInt(
                entry ->
                    KeyValue.createKeyValue(
                        out,
                        out.createString(entry.getKey()),
                        out.createString(Objects.toString(entry.getValue(), ""))))
            .toArray();
    return entries.length == 0 ? 0 : Field.createCustomMetadataVector(out, entries);
  }
}

package dev.dovetail.iceberg.internal.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.Closeable;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.avro.Avro;
import org.apache.iceberg.avro.AvroIterable;
import org.apache.iceberg.hadoop.HadoopInputFile;
import org.apache.iceberg.io.InputFile;

/**
 * The struct fields that an ORC or Avro file declares, at every depth. Spark's Iceberg jar
 * relocates both libraries, so none of their types is named here.
 */
public final class StoredNames {
  private static final JsonMapper JSON = new JsonMapper();

  private final Set<Integer> ids = new HashSet<>();
  private final List<String> pathsWithoutId = new ArrayList<>();

  /** Avro spells a record out once, and then refers to it by name. */
  private final Map<String, JsonNode> avroRecords = new HashMap<>();

  private final Set<String> openAvroRecords = new HashSet<>();

  private StoredNames() {}

  public static StoredNames read(InputFile file, FileFormat format) throws IOException {
    StoredNames names = new StoredNames();
    try {
      if (format == FileFormat.AVRO) {
        names.addAvro(avroSchema(file), "", "");
      } else if (format == FileFormat.ORC) {
        names.addOrc(orcSchema(file), "");
      }
    } catch (InvocationTargetException e) {
      throw unreadable(file, Objects.requireNonNullElse(e.getCause(), e));
    } catch (IOException | ReflectiveOperationException | RuntimeException e) {
      throw unreadable(file, e);
    }
    return names;
  }

  private static IOException unreadable(InputFile file, Throwable cause) {
    return new IOException(
        file.location() + ": reading its schema failed: " + cause.getMessage(), cause);
  }

  Set<Integer> ids() {
    return ids;
  }

  /** As a name mapping spells them, such as {@code items.element.price}; parents come first. */
  List<String> pathsWithoutId() {
    return pathsWithoutId;
  }

  private static JsonNode avroSchema(InputFile file) throws IOException {
    try (AvroIterable<?> rows = Avro.read(file).project(new Schema()).build()) {
      return JSON.readTree(rows.getMetadata().get("avro.schema"));
    }
  }

  private void addAvro(JsonNode type, String prefix, String namespace) {
    if (type.isArray()) {
      type.forEach(branch -> addAvro(branch, prefix, namespace));
    } else if (type.isTextual()) {
      String name = fullName(type.asText(), namespace);
      addAvroRecord(avroRecords.containsKey(name) ? name : type.asText(), prefix);
    } else if (type.has("fields") && type.path("type").asText().equals("record")) {
      String name = fullName(type.path("name").asText(), type.path("namespace").asText(namespace));
      avroRecords.put(name, type);
      addAvroRecord(name, prefix);
    } else if (type.path("type").asText().equals("array")) {
      // A map whose keys are not strings is an array of records with a key and a value.
      boolean isMap = type.path("logicalType").asText().equals("map");
      addAvro(type.path("items"), isMap ? prefix : prefix + "element.", namespace);
    } else if (type.path("type").asText().equals("map")) {
      addAvro(type.path("values"), prefix + "value.", namespace);
    } else if (type.has("type")) {
      addAvro(type.path("type"), prefix, namespace);
    }
  }

  private void addAvroRecord(String name, String prefix) {
    JsonNode record = avroRecords.get(name);
    if (record == null || !openAvroRecords.add(name)) {
      return;
    }
    String namespace = name.substring(0, Math.max(0, name.lastIndexOf('.')));
    for (JsonNode field : record.path("fields")) {
      String path = prefix + field.path("name").asText();
      if (field.has("field-id")) {
        ids.add(field.path("field-id").asInt());
      } else {
        pathsWithoutId.add(path);
      }
      addAvro(field.path("type"), path + ".", namespace);
    }
    openAvroRecords.remove(name);
  }

  private static String fullName(String name, String namespace) {
    return name.contains(".") || namespace.isEmpty() ? name : namespace + "." + name;
  }

  /** Iceberg's public methods show only the columns that have an id. */
  private static Object orcSchema(InputFile file) throws IOException, ReflectiveOperationException {
    Configuration settings =
        file instanceof HadoopInputFile hadoop ? hadoop.getConf() : new Configuration(false);
    Method open =
        Class.forName("org.apache.iceberg.orc.ORC")
            .getDeclaredMethod("newFileReader", InputFile.class, Configuration.class);
    open.setAccessible(true);
    try (Closeable reader = (Closeable) open.invoke(null, file, settings)) {
      return get(reader, "getSchema");
    }
  }

  private void addOrc(Object type, String prefix) throws ReflectiveOperationException {
    String category = get(type, "getCategory").toString();
    List<?> names =
        switch (category) {
          case "STRUCT" -> (List<?>) get(type, "getFieldNames");
          case "LIST" -> List.of("element");
          case "MAP" -> List.of("key", "value");
          default -> List.of();
        };
    for (int i = 0; i < names.size(); i++) {
      Object child = ((List<?>) get(type, "getChildren")).get(i);
      Object id =
          child.getClass().getMethod("getAttributeValue", String.class).invoke(child, "iceberg.id");
      if (id != null) {
        ids.add(Integer.valueOf(id.toString()));
      } else if (category.equals("STRUCT")) {
        pathsWithoutId.add(prefix + names.get(i));
      }
      addOrc(child, prefix + names.get(i) + ".");
    }
  }

  private static Object get(Object target, String getter) throws ReflectiveOperationException {
    return target.getClass().getMethod(getter).invoke(target);
  }
}

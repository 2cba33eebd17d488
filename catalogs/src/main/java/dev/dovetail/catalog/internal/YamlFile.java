package dev.dovetail.catalog.internal;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * Reads YAML as pyiceberg does: keys in lower case, and each value as its text, even {@code 007}.
 */
public final class YamlFile {
  private YamlFile() {}

  /** The values by the paths of their keys. */
  @SuppressWarnings("UnusedException") // The parser's message quotes the line, secret and all.
  public static Map<List<String>, String> read(Path file) throws IOException {
    Map<List<String>, String> values = new LinkedHashMap<>();
    // pyiceberg takes no aliases either.
    LoadSettings settings = LoadSettings.builder().setMaxAliasesForCollections(0).build();
    try (InputStream in = Files.newInputStream(file)) {
      if (new Compose(settings).composeInputStream(in).orElse(null) instanceof MappingNode top) {
        collect(top, List.of(), values);
      }
      return values;
    } catch (YamlEngineException e) {
      String place =
          e instanceof MarkedYamlEngineException marked
              ? marked.getProblemMark().map(mark -> " at line " + (mark.getLine() + 1)).orElse("")
              : "";
      throw new IOException(file + " is not YAML that pyiceberg takes" + place + "; correct it");
    }
  }

  private static void collect(Node node, List<String> path, Map<List<String>, String> values) {
    if (node instanceof MappingNode mapping) {
      for (NodeTuple entry : mapping.getValue()) {
        List<String> deeper = new ArrayList<>(path);
        deeper.add(text(entry.getKeyNode()).toLowerCase(Locale.ROOT));
        collect(entry.getValueNode(), deeper, values);
      }
    } else {
      values.put(path, text(node));
    }
  }

  private static String text(Node node) {
    if (node instanceof SequenceNode list) {
      return list.getValue().stream().map(YamlFile::text).collect(Collectors.joining(","));
    }
    return node instanceof ScalarNode scalar ? scalar.getValue() : "";
  }
}

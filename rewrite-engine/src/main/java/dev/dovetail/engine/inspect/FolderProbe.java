package dev.dovetail.engine.inspect;

import dev.dovetail.engine.filter.Condition;
import dev.dovetail.engine.filter.FieldName;
import dev.dovetail.format.InvalidParquetException;
import dev.dovetail.format.UnsupportedParquetException;
import dev.dovetail.format.io.SourceFile;
import dev.dovetail.format.read.ParquetFile;
import dev.dovetail.format.schema.Field;
import dev.dovetail.format.schema.Schema;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Probes plain files, whose columns are found by name. One that a file lacks is null there. */
final class FolderProbe {
  private static final String HIVE_NULL = "__HIVE_DEFAULT_PARTITION__";
  private static final Pattern PARTITION = Pattern.compile("([^/\\\\=]+)=([^/\\\\]*)(?=[/\\\\])");
  private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})+");

  private final Probe probe;
  private final Set<FieldName> found = new HashSet<>();
  private final Map<FieldName, IllegalArgumentException> missing = new LinkedHashMap<>();

  FolderProbe(Condition filter) {
    probe = new Probe(filter);
  }

  ProbeResult run(List<? extends SourceFile> files) throws IOException {
    for (SourceFile source : files) {
      try {
        ParquetFile file = ParquetFile.open(source);
        probe.add(file, true, name -> find(name, file));
      } catch (InvalidParquetException | UnsupportedParquetException | AccessDeniedException e) {
        probe.leaveOut();
      }
    }
    missing.keySet().removeAll(found);
    if (!missing.isEmpty()) {
      throw missing.values().iterator().next();
    }
    return probe.result();
  }

  private Probe.Source find(FieldName name, ParquetFile file) {
    try {
      Probe.Source source =
          partition(name, file.file().name()).orElseGet(() -> stored(name, file.footer().schema()));
      found.add(name);
      return source;
    } catch (IllegalArgumentException absent) {
      missing.putIfAbsent(name, absent);
      return new Probe.Source.Constant(null);
    }
  }

  private static Probe.Source stored(FieldName name, Schema schema) {
    Field field =
        name.resolve(
            schema.fields(),
            Field::name,
            parent -> parent instanceof Field.Group group ? group.children() : List.of(),
            false);
    // Two structs may have equal leaves, so the leaf is told by its identity.
    Set<Field> wanted = Collections.newSetFromMap(new IdentityHashMap<>());
    wanted.add(field);
    return schema.columns().stream()
        .filter(column -> wanted.contains(column.leaf()) && !column.isRepeated())
        .<Probe.Source>map(Probe.Source.Stored::new)
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "the filter's column "
                        + name
                        + " is a struct, or is or lies in a list or map"));
  }

  private static Optional<Probe.Source> partition(FieldName name, String path) {
    return PARTITION
        .matcher(path)
        .results()
        .filter(
            folder ->
                name.parts().size() == 1
                    && unescape(folder.group(1)).equalsIgnoreCase(name.parts().get(0)))
        .reduce((outer, inner) -> inner)
        .map(folder -> unescape(folder.group(2)))
        .map(value -> new Probe.Source.Constant(value.equals(HIVE_NULL) ? null : value));
  }

  /** Unlike in a URL, a plus or a stray percent sign stands for itself. */
  private static String unescape(String text) {
    return ESCAPES
        .matcher(text)
        .replaceAll(
            escapes ->
                Matcher.quoteReplacement(
                    URLDecoder.decode(escapes.group(), StandardCharsets.UTF_8)));
  }
}

package dev.dovetail.engine.folder.internal;

import dev.dovetail.engine.Admission;
import dev.dovetail.engine.InputPolicy;
import dev.dovetail.engine.Verifier;
import dev.dovetail.engine.folder.internal.keys.FileKeys;
import dev.dovetail.engine.folder.internal.schema.Node;
import dev.dovetail.engine.folder.internal.schema.Projection;
import dev.dovetail.format.io.SourceFile;
import dev.dovetail.format.meta.Footer;
import dev.dovetail.format.read.ParquetFile;
import dev.dovetail.format.schema.Schema;
import java.io.IOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Admits each file with its own schema, less the dropped fields. One serves a whole run. */
public final class FolderPolicy implements InputPolicy {
  /** Some writers give every file other keys, which must not pile up. */
  private static final int CACHE_ENTRIES = 64;

  /** What follows from a file's schema and keys, and for ordered categoricals its dictionaries. */
  record Input(
      Projection projection,
      FileKeys keys,
      Map<List<String>, String> dictionaries,
      Admission admission) {}

  private record Cached(Input input, Set<List<String>> orderedCategoricals) {}

  private final ColumnChanges changes;
  private final Map<String, String> ownKeys;
  private final Map<Schema, Projection> projections = new ConcurrentHashMap<>();
  private final Map<List<Object>, Cached> inputs = new ConcurrentHashMap<>();
  private final Set<List<String>> droppedFields = ConcurrentHashMap.newKeySet();
  private final Set<String> warnings = ConcurrentHashMap.newKeySet();

  public FolderPolicy(ColumnChanges changes) {
    this(changes, Map.of());
  }

  FolderPolicy(ColumnChanges changes, Map<String, String> ownKeys) {
    this.changes = changes;
    this.ownKeys = ownKeys;
  }

  /** The policy for one folder's files. To merge schemas it reads all their footers. */
  public InputPolicy forFolder(List<? extends SourceFile> files) throws IOException {
    if (!changes.mergeSchemas()) {
      return this;
    }
    MergingPolicy merging = new MergingPolicy(this);
    for (SourceFile file : files) {
      Optional<ParquetFile> opened = changes.open(file);
      if (opened.isPresent()) {
        merging.survey(opened.get());
      }
    }
    return merging;
  }

  @Override
  public Admission admit(ParquetFile file) throws IOException {
    return describe(file).admission();
  }

  Input describe(ParquetFile file) throws IOException {
    Footer footer = file.footer();
    Cached cached =
        remember(inputs, List.of(footer.schema(), footer.keyValues()), () -> read(file));
    Input input = cached.input();
    if (cached.orderedCategoricals().isEmpty()) {
      return input;
    }
    Map<List<String>, String> dictionaries = new HashMap<>();
    for (List<String> path : cached.orderedCategoricals()) {
      Node leaf = Objects.requireNonNull(input.projection().kept().find(path));
      Set<String> digests = digests(file.dictionaryPages(leaf.column()));
      if (digests.size() > 1) {
        String reason =
            "its row groups differ in the ordered categories of " + String.join(".", path);
        return new Input(input.projection(), input.keys(), Map.of(), new Admission.Skip(reason));
      }
      dictionaries.put(path, String.join("", digests));
    }
    return input(input.projection(), input.keys(), dictionaries);
  }

  private Cached read(ParquetFile file) {
    Projection projection =
        remember(projections, file.footer().schema(), () -> changes.project(file));
    droppedFields.addAll(projection.dropped());
    FileKeys keys = new FileKeys(file.footer().keyValues(), projection.stored());
    Set<List<String>> ordered = new HashSet<>();
    for (List<String> path : keys.orderedCategoricals()) {
      Node node = projection.kept().find(path);
      if (node != null && node.kind() == Node.Kind.LEAF) {
        ordered.add(path);
      }
    }
    return new Cached(input(projection, keys, Map.of()), ordered);
  }

  private Input input(
      Projection projection, FileKeys keys, Map<List<String>, String> dictionaries) {
    FolderShape shape = shape(projection.kept(), List.of(keys), dictionaries);
    return new Input(
        projection,
        keys,
        dictionaries,
        new Admission.Rewrite(shape, projection.sources(), Set.of()));
  }

  FolderShape shape(Node root, List<FileKeys> templates, Map<List<String>, String> dictionaries) {
    return new FolderShape(root, templates, dictionaries, changes, ownKeys, warnings::add);
  }

  static <K, V> V remember(Map<K, V> cache, K key, Supplier<V> compute) {
    V known = cache.get(key);
    if (known != null) {
      return known;
    }
    if (cache.size() >= CACHE_ENTRIES) {
      cache.clear();
    }
    return cache.computeIfAbsent(key, unused -> compute.get());
  }

  private static Set<String> digests(List<byte[]> pages) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      return pages.stream()
          .map(page -> HexFormat.of().formatHex(digest.digest(page)))
          .collect(Collectors.toSet());
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has SHA-256", e);
    }
  }

  @Override
  public boolean dropsColumns() {
    return !changes.drops().isEmpty();
  }

  @Override
  public boolean keepsEmptyOutput() {
    return true;
  }

  /** The changes made to the files admitted so far. */
  public Verifier.Changes changesMade() {
    return new Verifier.Changes(droppedFields, changes.mergeSchemas());
  }

  public List<String> warnings() {
    return List.copyOf(new TreeSet<>(warnings));
  }
}

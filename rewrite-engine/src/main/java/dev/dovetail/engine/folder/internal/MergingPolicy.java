package dev.dovetail.engine.folder.internal;

import dev.dovetail.engine.Admission;
import dev.dovetail.engine.InputPolicy;
import dev.dovetail.engine.folder.internal.schema.Node;
import dev.dovetail.engine.folder.internal.schema.Projection;
import dev.dovetail.engine.folder.internal.schema.SchemaUnion;
import dev.dovetail.format.io.SourceFile;
import dev.dovetail.format.read.ParquetFile;
import dev.dovetail.format.schema.Schema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Admits a folder's files with merged schemas. Each joins the first family that can take it. */
final class MergingPolicy implements InputPolicy {
  private final FolderPolicy single;
  private final List<Family> families = new ArrayList<>();
  private final Map<SourceFile, Family> familyOfFile = new HashMap<>();

  MergingPolicy(FolderPolicy single) {
    this.single = single;
  }

  /** Must have seen every file before the first is admitted. */
  void survey(ParquetFile file) throws IOException {
    FolderPolicy.Input input = single.describe(file);
    if (input.admission() instanceof Admission.Skip) {
      return;
    }
    for (Family family : families) {
      if (family.takes(input)) {
        familyOfFile.put(file.file(), family);
        return;
      }
    }
    Family family = new Family(input);
    families.add(family);
    familyOfFile.put(file.file(), family);
  }

  @Override
  public Admission admit(ParquetFile file) throws IOException {
    FolderPolicy.Input input = single.describe(file);
    Family family = familyOfFile.get(file.file());
    return family == null
        ? input.admission()
        : family.admit(file.footer().schema(), input.projection());
  }

  @Override
  public boolean dropsColumns() {
    return single.dropsColumns();
  }

  @Override
  public boolean keepsEmptyOutput() {
    return single.keepsEmptyOutput();
  }

  /** Files that fit one schema, and whose keys agree on the fields that they share. */
  private final class Family {
    /** The files that changed the schema, which between them have all its fields. */
    private final List<FolderPolicy.Input> founders = new ArrayList<>();

    private final Map<Schema, Admission> admissions = new HashMap<>();
    private Node root;
    private FolderPolicy.Input latest;
    private @Nullable FolderShape shape;

    Family(FolderPolicy.Input first) {
      founders.add(first);
      root = first.projection().kept();
      latest = first;
    }

    boolean takes(FolderPolicy.Input input) {
      if (input.keys() == latest.keys() && input.dictionaries().equals(latest.dictionaries())) {
        return true;
      }
      Node merged = SchemaUnion.of(root, input.projection().kept());
      if (merged == null || !founders.stream().allMatch(founder -> agree(founder, input))) {
        return false;
      }
      if (!merged.sameAs(root)) {
        founders.add(input);
        root = merged;
      }
      latest = input;
      return true;
    }

    synchronized Admission admit(Schema schema, Projection projection) {
      if (shape == null) {
        Map<List<String>, String> dictionaries = new HashMap<>();
        founders.forEach(founder -> dictionaries.putAll(founder.dictionaries()));
        shape =
            single.shape(
                root, founders.stream().map(FolderPolicy.Input::keys).toList(), dictionaries);
      }
      FolderShape output = shape;
      return FolderPolicy.remember(
          admissions,
          schema,
          () -> new Admission.Rewrite(output, projection.sources(root), Set.of()));
    }
  }

  private static boolean agree(FolderPolicy.Input a, FolderPolicy.Input b) {
    Predicate<List<String>> shared =
        path ->
            a.projection().kept().find(path) != null && b.projection().kept().find(path) != null;
    return a.keys().agreesWith(b.keys(), shared)
        && a.dictionaries().keySet().stream()
            .filter(shared)
            .allMatch(
                path -> Objects.equals(a.dictionaries().get(path), b.dictionaries().get(path)));
  }
}

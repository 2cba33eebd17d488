package dev.dovetail.engine.inspect;

import dev.dovetail.engine.Admission;
import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.OutputShape;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.engine.folder.internal.ColumnChanges;
import dev.dovetail.engine.folder.internal.FileNames;
import dev.dovetail.engine.folder.internal.FolderPolicy;
import dev.dovetail.engine.folder.internal.schema.Node;
import dev.dovetail.engine.folder.internal.schema.SchemaUnion;
import dev.dovetail.engine.inspect.Finding.Kind;
import dev.dovetail.engine.internal.Interrupts;
import dev.dovetail.format.UnsupportedParquetException;
import dev.dovetail.format.io.SourceFile;
import dev.dovetail.format.read.ParquetFile;
import dev.dovetail.format.schema.PhysicalType;
import dev.dovetail.format.schema.Schema;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.AccessDeniedException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Takes in footers a folder at a time, and keeps only sums and the names of files at fault. */
final class Inspector {
  private static final WriteOptions DEFAULTS = WriteOptions.defaults();

  /** The lower end of the window in which Iceberg leaves a file alone. */
  private static final long SMALL_FILE = DEFAULTS.targetFileSize() * 3 / 4;

  private static final int FOOTERS_HELD = 32;

  private final FolderPolicy policy =
      new FolderPolicy(new ColumnChanges(List.of(), List.of(), false));
  private final Map<MergeKey, MergeKey> mergeKeys = new HashMap<>();
  private final LayoutTally tally =
      new LayoutTally(
          DEFAULTS.rowGroupSize(),
          schema -> schema.columns().stream().map(LayoutTally.ColumnKey::of).toList());

  /** Positions in {@link #shapes}. */
  private final Map<Schema, Integer> schemas = new HashMap<>();

  /** The distinct schemas, less those that only spell their lists and maps differently. */
  private final List<Node> shapes = new ArrayList<>();

  private final Map<Kind, List<String>> faulty = new EnumMap<>(Kind.class);
  private final List<Finding> findings = new ArrayList<>();

  private sealed interface Opened {
    record Admitted(SourceFile source, ParquetFile file, OutputShape shape) implements Opened {}

    record Refused(Finding finding) implements Opened {}
  }

  /** Files are merged only with those whose key is equal. */
  private record MergeKey(OutputShape shape, String bucket, boolean int96ByParquetMr) {}

  private record Member(FileSummary file, int shape, MergeKey key) {}

  void noteTable(String refusal) {
    findings.add(new Finding(Kind.TABLE_FOLDER, refusal, List.of(), null));
  }

  void addFolder(List<? extends SourceFile> sources) throws InterruptedIOException {
    List<Member> members = new ArrayList<>();
    for (int from = 0; from < sources.size(); from += FOOTERS_HELD) {
      Interrupts.check();
      List<? extends SourceFile> batch =
          sources.subList(from, Math.min(sources.size(), from + FOOTERS_HELD));
      for (Opened opened : batch.parallelStream().map(this::open).toList()) {
        if (opened instanceof Opened.Admitted admitted) {
          members.add(add(admitted, sources.get(0).name()));
        } else if (opened instanceof Opened.Refused refused) {
          findings.add(refused.finding());
        }
      }
    }
    findSmallFiles(members);
    findMixedSchemas(members);
    if (members.stream().flatMap(member -> member.file().codecs().stream()).distinct().count()
        > 1) {
      blame(Kind.MIXED_CODECS, members);
    }
  }

  /** Asks a compaction's own policy, so that the findings say what it would do. */
  private Opened open(SourceFile source) {
    try {
      ParquetFile file = ParquetFile.open(source);
      Admission admission = policy.admit(file);
      return admission instanceof Admission.Rewrite rewrite
          ? new Opened.Admitted(source, file, rewrite.shape())
          : unsupported(source, ((Admission.Skip) admission).reason());
    } catch (UnsupportedParquetException e) {
      return unsupported(source, e.reason());
    } catch (AccessDeniedException e) {
      return refused(Kind.UNREADABLE_FILE, source, source.name() + ": permission denied");
    } catch (IOException e) {
      return refused(
          Kind.UNREADABLE_FILE,
          source,
          e.getMessage() + "; repair it or move it away before compacting");
    }
  }

  private static Opened unsupported(SourceFile file, String reason) {
    return refused(
        Kind.UNSUPPORTED_FILE,
        file,
        file.name() + ": " + reason + "; a compaction copies it unchanged");
  }

  private static Opened refused(Kind kind, SourceFile file, String message) {
    return new Opened.Refused(new Finding(kind, message, List.of(file.name()), null));
  }

  private Member add(Opened.Admitted admitted, String folder) {
    return new Member(
        tally.add(admitted.file(), folder),
        schemas.computeIfAbsent(admitted.file().footer().schema(), this::learn),
        mergeKey(admitted));
  }

  private MergeKey mergeKey(Opened.Admitted admitted) {
    boolean int96 =
        admitted.shape().schema().columns().stream()
            .anyMatch(column -> column.type() == PhysicalType.INT96);
    String name = admitted.source().name();
    String bucket = FileNames.bucketSuffix(name.substring(name.lastIndexOf('/') + 1));
    // One instance for each, since a shape may hold a file's footer keys.
    return mergeKeys.computeIfAbsent(
        new MergeKey(
            admitted.shape(), bucket, int96 && admitted.file().trust().hasParquetMrPrefix()),
        key -> key);
  }

  private int learn(Schema schema) {
    Node fields = Node.of(schema);
    int shape =
        IntStream.range(0, shapes.size())
            .filter(i -> shapes.get(i).sameAs(fields))
            .findFirst()
            .orElse(shapes.size());
    if (shape == shapes.size()) {
      shapes.add(fields);
    }
    return shape;
  }

  /** A small file is no fault if there is nothing to merge it with. */
  private void findSmallFiles(List<Member> members) {
    members.stream()
        .filter(member -> member.file().bytes() < SMALL_FILE)
        .collect(Collectors.groupingBy(Member::key, LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .filter(alike -> alike.size() > 1)
        .forEach(alike -> blame(Kind.SMALL_FILES, alike));
  }

  private void findMixedSchemas(List<Member> members) {
    List<Node> distinct = members.stream().map(Member::shape).distinct().map(shapes::get).toList();
    if (distinct.size() > 1) {
      Iterator<Node> rest = distinct.iterator();
      Node union = rest.next();
      while (union != null && rest.hasNext()) {
        union = SchemaUnion.of(union, rest.next());
      }
      blame(union != null ? Kind.MIXED_SCHEMAS : Kind.INCOMPATIBLE_SCHEMAS, members);
    }
  }

  private void blame(Kind kind, List<Member> members) {
    members.forEach(
        member ->
            faulty.computeIfAbsent(kind, unused -> new ArrayList<>()).add(member.file().name()));
  }

  Inspection finish(List<CompactionResult.Skipped> skipped) {
    faulty.forEach((kind, names) -> findings.add(finding(kind, names)));
    findings.addAll(tally.findings());
    findings.sort(Comparator.comparing(Finding::kind));
    return new Inspection(tally.files(), tally.columns(), findings, skipped);
  }

  private Finding finding(Kind kind, List<String> names) {
    return switch (kind) {
      case SMALL_FILES ->
          new Finding(
              kind,
              "under "
                  + Finding.size(SMALL_FILE)
                  + ", beside others that they could be merged with",
              names,
              Remedy.COMPACT);
      case MIXED_SCHEMAS ->
          new Finding(kind, "schemas that differ within a folder", names, Remedy.MERGE_SCHEMAS);
      case INCOMPATIBLE_SCHEMAS ->
          new Finding(
              kind,
              "schemas that differ within a folder, and that no one schema can hold",
              names,
              null);
      case MIXED_CODECS ->
          new Finding(
              kind, "codecs that differ within a folder", names, Remedy.codec(tally.mainCodec()));
      default -> throw new IllegalStateException("no fault of a folder: " + kind);
    };
  }
}

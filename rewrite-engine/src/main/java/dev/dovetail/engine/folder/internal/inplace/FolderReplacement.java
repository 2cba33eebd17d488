package dev.dovetail.engine.folder.internal.inplace;

import dev.dovetail.engine.FileGroup;
import dev.dovetail.engine.GroupResult;
import dev.dovetail.engine.InputPolicy;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.engine.folder.internal.CommitMarkers;
import dev.dovetail.engine.folder.internal.Destination;
import dev.dovetail.format.io.ByteSink;
import dev.dovetail.format.io.Location;
import dev.dovetail.format.io.SourceFile;
import dev.dovetail.format.io.Store;
import dev.dovetail.format.io.StoreEntry;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** The new files of one folder, from their creation in the run's folder to the swap. */
final class FolderReplacement implements Destination {
  /** Older versions of Hive need one file for each bucket, however large. */
  private static final long NO_SIZE_LIMIT = 1L << 50;

  private final RunFolder folder;
  private final List<StoreEntry> candidates;
  private final Map<Survey.Kin, List<StoreEntry>> sets;
  private final AtomicInteger staged = new AtomicInteger();

  /** By the first input of each merge. */
  private final Map<SourceFile, Merged> merged = new ConcurrentHashMap<>();

  private boolean created;
  private boolean mayHaveSwapped;

  private record Merged(List<StoreEntry> inputs, List<Staged> outputs) {}

  FolderReplacement(
      RunFolder folder, List<StoreEntry> candidates, Map<Survey.Kin, List<StoreEntry>> sets) {
    this.folder = folder;
    this.candidates = candidates;
    this.sets = sets;
  }

  RunFolder folder() {
    return folder;
  }

  long chosenBytes() {
    return sets.values().stream().flatMap(List::stream).mapToLong(StoreEntry::length).sum();
  }

  boolean mergesBuckets() {
    return sets.keySet().stream()
        .anyMatch(kin -> !(kin.sparkBucket() + kin.hiveBucket()).isEmpty());
  }

  @Override
  public List<StoreEntry> inputs() {
    return candidates;
  }

  @Override
  public List<FileGroup> groups(WriteOptions options, InputPolicy policy) {
    List<FileGroup> groups = new ArrayList<>();
    sets.forEach(
        (kin, files) ->
            groups.add(
                new FileGroup(
                    List.copyOf(files),
                    kin.hiveBucket().isEmpty()
                        ? options
                        : options.withTargetFileSize(NO_SIZE_LIMIT),
                    policy,
                    n -> new Staged(kin))));
    return groups;
  }

  @Override
  public void add(GroupResult result) {
    for (GroupResult.Merge merge : result.merges()) {
      merged.put(
          merge.inputs().get(0),
          new Merged(
              merge.inputs().stream().map(StoreEntry.class::cast).toList(),
              merge.outputs().stream().map(output -> (Staged) output.file()).toList()));
    }
  }

  void commit(Duration keep) throws IOException {
    List<Journal.Original> originals = new ArrayList<>();
    List<Journal.Output> outputs = new ArrayList<>();
    Set<String> hiveNames = new HashSet<>();
    if (mergesBuckets()) {
      Map<String, StoreEntry> present = Swap.byName(folder.data());
      hiveNames.addAll(present.keySet());
      hiveNames.addAll(CommitMarkers.among(present.values()).removedNames());
    }
    for (StoreEntry first : candidates) {
      Merged merge = merged.get(first);
      if (merge == null) {
        continue;
      }
      merge.inputs().forEach(input -> originals.add(Journal.Original.of(input, originals.size())));
      List<String> inputs = merge.inputs().stream().map(StoreEntry::fileName).toList();
      for (Staged output : merge.outputs()) {
        String name =
            output.kin.hiveBucket().isEmpty()
                ? InPlaceNames.output(inputs, folder.run(), outputs.size())
                : InPlaceNames.nextHiveCopy(first.fileName(), hiveNames);
        hiveNames.add(name);
        outputs.add(Journal.Output.of(name, output.location.entry()));
      }
    }
    if (!originals.isEmpty()) {
      mayHaveSwapped = true;
      new Swap(folder, new Journal(Instant.now(), keep, originals, outputs)).commit();
    }
  }

  boolean mayHaveSwapped() {
    return mayHaveSwapped;
  }

  private synchronized void createFolder() throws IOException {
    if (!created) {
      folder.create();
      created = true;
    }
  }

  /** An output, which has its inputs' owner and permissions before it has a row. */
  private final class Staged implements Destination.Placed {
    final Survey.Kin kin;
    final Location location = folder.location().resolve(staged.getAndIncrement() + ".new");

    Staged(Survey.Kin kin) {
      this.kin = kin;
    }

    @Override
    public Location location() {
      return location;
    }

    @Override
    public String name() {
      return location.name();
    }

    @Override
    public ByteSink create() throws IOException {
      createFolder();
      ByteSink sink = location.create();
      try {
        ((Store.Owners) location.store()).setAccess(location, kin.access());
        return sink;
      } catch (IOException e) {
        sink.close();
        throw new IOException(
            "cannot give the new files in "
                + folder.data()
                + " the owner "
                + kin.access().owner()
                + ", group "
                + kin.access().group()
                + " and permissions of the old ones; run as that user or the superuser ("
                + e.getMessage()
                + ")",
            e);
      }
    }

    @Override
    public void delete() throws IOException {
      location.delete();
    }
  }
}

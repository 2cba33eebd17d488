package dev.dovetail.engine.folder.internal.inplace;

import dev.dovetail.engine.folder.UnfinishedSwapException;
import dev.dovetail.engine.folder.internal.CommitMarkers;
import dev.dovetail.engine.folder.internal.FileNames;
import dev.dovetail.engine.folder.internal.Unchanged;
import dev.dovetail.format.io.Location;
import dev.dovetail.format.io.StoreEntry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The files of one journal, and where each is now. Either way, files are shown before those that
 * they replace are hidden: a reader may see a row twice, but no row is ever in the hidden folder
 * alone. Every step is a rename, so the files themselves tell how far a killed run came.
 */
final class Swap {
  private final RunFolder folder;
  private final Journal journal;
  private final Map<String, StoreEntry> visible;
  private final Map<String, StoreEntry> hidden;
  private final Set<String> taken;
  private final CommitMarkers markers;

  Swap(RunFolder folder, Journal journal) throws IOException {
    this.folder = folder;
    this.journal = journal;
    this.visible = byName(folder.data());
    this.hidden = byName(folder.location());
    this.taken = new HashSet<>(visible.keySet());
    this.markers = CommitMarkers.among(visible.values());
    // A file that a job has removed is as good as deleted, though it stays until a VACUUM.
    visible.keySet().removeIf(name -> markers.whyDead(name) != null);
  }

  static Map<String, StoreEntry> byName(Location folder) throws IOException {
    Map<String, StoreEntry> entries = new HashMap<>();
    for (StoreEntry entry : folder.list()) {
      entries.put(entry.fileName(), entry);
    }
    return entries;
  }

  /** Swaps outputs for originals that are exactly as they were read. */
  void commit() throws IOException {
    List<StoreEntry> running = markers.ofRunningJobs();
    if (!running.isEmpty()) {
      throw new IOException(CommitMarkers.mayOverwrite(running.get(0)));
    }
    requireOriginals(visible, Journal.Original::name);
    folder.begin(journal);
    moveForward(journal.originals());
    // A writer may have slipped in before a rename. It cannot after it, but for an open handle.
    requireOriginals(byName(folder.location()), Journal.Original::hidden);
    keep();
  }

  private void requireOriginals(
      Map<String, StoreEntry> files, Function<Journal.Original, String> name) throws IOException {
    for (Journal.Original original : journal.originals()) {
      if (!original.matches(files.get(name.apply(original)))) {
        throw Unchanged.changed(folder.data().resolve(original.name()));
      }
    }
  }

  private void moveForward(List<Journal.Original> originals) throws IOException {
    for (Journal.Output output : stagedOutputs()) {
      show(output.hidden(), output.name());
    }
    for (Journal.Original original : originals) {
      hide(original.name(), original.hidden());
    }
    // Hadoop would hold the next file of the same name against a checksum that stayed behind.
    for (Journal.Original original : journal.originals()) {
      String checksum = FileNames.checksumOf(original.name());
      if (visible.containsKey(checksum)) {
        hide(checksum, hiddenChecksum(original));
      }
    }
  }

  private void keep() throws IOException {
    syncBoth();
    folder.advance(RunFolder.State.SWAPPING, RunFolder.State.KEPT);
  }

  /** Puts the originals back, and removes the outputs and the run's folder. */
  void restore(Consumer<String> warnings) throws IOException {
    List<Journal.Output> shown = shownOutputs();
    for (Journal.Original original : journal.originals()) {
      String name = original.name();
      if (hidden.containsKey(original.hidden())) {
        name = InPlaceNames.free(name, taken);
        taken.add(name);
        show(original.hidden(), name);
        visible.put(name, hidden.remove(original.hidden()));
      }
      if (!name.equals(original.name())) {
        warnings.accept(
            "another file has taken the name of "
                + folder.data().resolve(original.name())
                + ", so that is restored as "
                + name);
      }
      String checksum = FileNames.checksumOf(name);
      if (hidden.containsKey(hiddenChecksum(original))
          && original.matches(visible.get(name))
          && !visible.containsKey(checksum)) {
        show(hiddenChecksum(original), checksum);
      }
    }
    for (Journal.Output output : shown) {
      hide(output.name(), output.hidden());
    }
    syncBoth();
    if (!folder.discard()) {
      throw new IOException(folder.location() + " holds originals that its journal does not name");
    }
  }

  /**
   * Settles a swap that was cut short, and returns whether it now stands. Others may have changed
   * the folder since, such as by deleting the doubles or overwriting the partition.
   */
  boolean recover(Consumer<String> warnings) throws IOException {
    List<Journal.Original> absent = originals(it -> !hidden.containsKey(it.hidden()));
    List<Journal.Original> shownOriginals =
        absent.stream().filter(it -> visible.containsKey(it.name())).toList();
    boolean originalsWhole = shownOriginals.size() == absent.size();
    boolean originalsUntouched =
        shownOriginals.stream().allMatch(it -> it.matches(visible.get(it.name())));
    int staged = stagedOutputs().size();
    int shown = shownOutputs().size();
    boolean outputsWhole = outputsAreWhole();

    boolean nothingToMove = shown == 0 && absent.size() == journal.originals().size();
    boolean complete = !nothingToMove && staged == 0 && shownOriginals.isEmpty();
    if (!complete && (nothingToMove || (originalsWhole && (outputsWhole || originalsUntouched)))) {
      restore(warnings);
      return false;
    }
    if (complete || (shown == journal.outputs().size() && originalsUntouched)) {
      moveForward(shownOriginals);
      keep();
      return true;
    }
    throw new UnfinishedSwapException(
        "a run was killed while it swapped files in "
            + folder.data()
            + ", and some of them were changed or removed since. Its journal and the rest are in "
            + folder.location().fileName()
            + ": put one whole set in place, originals or outputs, and move that folder away",
        null);
  }

  /** Requires that undoing a complete swap would neither lose nor bring back a row. */
  void requireRestorable() throws IOException {
    Set<Journal.Output> shown = new HashSet<>(shownOutputs());
    for (Journal.Output output : journal.outputs()) {
      if (!shown.contains(output)) {
        throw cannotUndo(folder.data().resolve(output.name()));
      }
    }
    for (Journal.Original original : journal.originals()) {
      StoreEntry kept = hidden.get(original.hidden());
      if (kept == null || kept.length() != original.length()) {
        throw cannotUndo(folder.location().resolve(original.hidden()));
      }
    }
  }

  private IOException cannotUndo(Location file) {
    return new IOException(
        "cannot undo the last run: "
            + file
            + " was changed or removed since. To undo it in the other folders, move "
            + folder.location()
            + " away");
  }

  private List<Journal.Original> originals(Predicate<Journal.Original> condition) {
    return journal.originals().stream().filter(condition).toList();
  }

  private boolean outputsAreWhole() throws IOException {
    return stagedOutputs().size() + shownOutputs().size() == journal.outputs().size();
  }

  private List<Journal.Output> stagedOutputs() {
    return journal.outputs().stream()
        .filter(output -> hidden.containsKey(output.hidden()))
        .toList();
  }

  /** A file that only has an output's name is somebody else's. */
  private List<Journal.Output> shownOutputs() throws IOException {
    List<Journal.Output> shown = new ArrayList<>();
    for (Journal.Output output : journal.outputs()) {
      StoreEntry file = visible.get(output.name());
      if (!hidden.containsKey(output.hidden()) && file != null && output.matches(file)) {
        shown.add(output);
      }
    }
    return shown;
  }

  private static String hiddenChecksum(Journal.Original original) {
    return original.hidden() + ".crc";
  }

  private void show(String hiddenName, String name) throws IOException {
    folder.store().rename(folder.location().resolve(hiddenName), folder.data().resolve(name));
  }

  private void hide(String name, String hiddenName) throws IOException {
    folder.store().rename(folder.data().resolve(name), folder.location().resolve(hiddenName));
  }

  private void syncBoth() throws IOException {
    folder.store().sync(folder.data());
    folder.store().sync(folder.location());
  }

  /**
   * Takes back whatever a run did in a folder. It may be called again after a failure.
   *
   * @return false if the swap stands, because a writer has removed or replaced its outputs and the
   *     originals would bring those rows back
   */
  static boolean takeBack(RunFolder folder, Consumer<String> warnings) throws IOException {
    RunFolder.State state = folder.state();
    if (state == RunFolder.State.WRITING) {
      folder.discard();
      return true;
    }
    Swap swap = new Swap(folder, folder.read(state));
    if (!swap.outputsAreWhole()) {
      return state == RunFolder.State.SWAPPING && !swap.recover(warnings);
    }
    if (state == RunFolder.State.KEPT) {
      folder.advance(state, RunFolder.State.SWAPPING);
    }
    swap.restore(warnings);
    return true;
  }
}

package dev.dovetail.engine.folder.internal.inplace;

import dev.dovetail.engine.folder.FolderListing;
import dev.dovetail.engine.folder.InPlaceUndo;
import dev.dovetail.engine.internal.Interrupts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One undoing of the last run. */
public final class Undo {
  private final Tree tree;
  private final List<String> warnings = new ArrayList<>();

  public Undo(Tree tree) {
    this.tree = tree;
  }

  public InPlaceUndo.Result estimate() throws IOException {
    FolderListing listing = tree.list();
    RunFolder.requireNoSwap(listing);
    Tree.refuseRunningJobs(listing);
    return result(restorable(RunFolder.in(listing)));
  }

  public InPlaceUndo.Result execute() throws IOException {
    return TreeLock.holding(tree, this::execute);
  }

  private InPlaceUndo.Result execute(FolderListing listing, TreeLock lock) throws IOException {
    Tree.refuseRunningJobs(listing);
    List<RunFolder> folders = RunFolder.in(listing);
    Recovery.settle(folders, warnings::add);
    Map<RunFolder, Journal> journals = restorable(folders);
    Interrupts.check();
    restore(List.copyOf(journals.keySet()), lock);
    return result(journals);
  }

  /**
   * The folders include those that recovery removed, so a killed undo does not go back two runs.
   */
  private static Map<RunFolder, Journal> restorable(List<RunFolder> folders) throws IOException {
    Map<RunFolder, Journal> journals = new LinkedHashMap<>();
    for (RunFolder folder : folders) {
      if (folder.run() == folders.get(folders.size() - 1).run()
          && folder.state() == RunFolder.State.KEPT) {
        Journal journal = folder.read(RunFolder.State.KEPT);
        new Swap(folder, journal).requireRestorable();
        journals.put(folder, journal);
      }
    }
    return journals;
  }

  /** Outputs are deleted on the way, so after the first folder the only way out is forward. */
  private void restore(List<RunFolder> folders, TreeLock lock) throws IOException {
    for (RunFolder folder : folders) {
      try {
        restore(folder, lock);
      } catch (IOException first) {
        try {
          restore(folder, lock);
        } catch (IOException second) {
          throw folder.equals(folders.get(0)) && isKept(folder)
              ? first
              : Recovery.unfinished(folder.data(), first, "--in-place --undo");
        }
      }
    }
  }

  private void restore(RunFolder folder, TreeLock lock) throws IOException {
    Interrupts.runDespite(
        () -> {
          lock.requireHeld();
          if (!Swap.takeBack(folder, warnings::add)) {
            throw new IOException(
                "a writer has changed the files in " + folder.data() + " meanwhile");
          }
        });
  }

  private static boolean isKept(RunFolder folder) {
    try {
      return folder.state() == RunFolder.State.KEPT;
    } catch (IOException unknown) {
      return false;
    }
  }

  private InPlaceUndo.Result result(Map<RunFolder, Journal> journals) {
    List<Journal.Original> originals =
        journals.values().stream().flatMap(journal -> journal.originals().stream()).toList();
    return new InPlaceUndo.Result(
        journals.size(),
        originals.size(),
        originals.stream().mapToLong(Journal.Original::length).sum(),
        journals.values().stream().mapToLong(journal -> journal.outputs().size()).sum(),
        List.copyOf(warnings));
  }
}

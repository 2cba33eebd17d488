package dev.dovetail.engine.folder.internal.inplace;

import dev.dovetail.engine.folder.UnfinishedSwapException;
import dev.dovetail.engine.internal.Interrupts;
import dev.dovetail.format.io.Location;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/** Settles what killed runs left, so that only complete swaps remain. */
final class Recovery {
  private Recovery() {}

  /** Returns whether any data file may have moved. */
  static boolean settle(List<RunFolder> folders, Consumer<String> warnings) throws IOException {
    boolean moved = false;
    for (RunFolder folder : folders) {
      RunFolder.State state = folder.state();
      if (state == RunFolder.State.SWAPPING) {
        boolean stands = recover(folder, warnings);
        warnings.accept(
            (stands ? "finished" : "took back")
                + " the swap that an earlier run left unfinished in "
                + folder.data());
        moved = true;
      } else if (state == RunFolder.State.EXPIRED) {
        folder.deleteExpired();
      } else if (state == RunFolder.State.WRITING && !folder.discard()) {
        warnings.accept(folder.location() + " holds originals but no journal, and is left alone");
      }
    }
    return moved;
  }

  private static boolean recover(RunFolder folder, Consumer<String> warnings) throws IOException {
    Swap swap = new Swap(folder, folder.read(RunFolder.State.SWAPPING));
    try {
      return Interrupts.despite(() -> swap.recover(warnings));
    } catch (UnfinishedSwapException e) {
      throw e;
    } catch (IOException e) {
      throw unfinished(folder.data(), e, "--in-place");
    }
  }

  static UnfinishedSwapException unfinished(Location folder, Throwable cause, String option) {
    return new UnfinishedSwapException(
        "the swap of files in "
            + folder
            + " stopped part of the way ("
            + cause
            + "). No row is lost, but readers may see some twice until you run compact "
            + option
            + " again",
        cause);
  }
}

package dev.dovetail.engine.folder.internal.inplace;

import dev.dovetail.engine.folder.FolderListing;
import dev.dovetail.engine.folder.internal.FileNames;
import dev.dovetail.format.io.Location;
import dev.dovetail.format.io.Store;
import dev.dovetail.format.io.StoreEntry;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The hidden folder that one run keeps in one data folder. It holds the outputs until the swap, the
 * originals after it, and the journal. Lying beside the data, it shares its disk and permissions,
 * and goes when the partition is dropped.
 *
 * @param run the time at which the run began, as digits
 */
public record RunFolder(Location data, long run) {
  private static final String PREFIX = FileNames.OWN_PREFIX + "run-";
  private static final Pattern NAME = Pattern.compile(Pattern.quote(PREFIX) + "\\d{17}");
  private static final int READ_WRITE_BITS = 0666;

  /** Each has a name for the journal, so that one rename leads from one to the next. */
  enum State {
    /** Nothing outside the folder has been touched, or all has been put back. */
    WRITING,
    /** Files may be on either side. */
    SWAPPING,
    /** The swap is complete. */
    KEPT,
    /** The originals are being deleted. */
    EXPIRED
  }

  /** The folders of earlier runs, oldest first. */
  static List<RunFolder> in(FolderListing listing) {
    List<RunFolder> found = new ArrayList<>();
    for (StoreEntry entry : listing.hidden()) {
      if (entry.isFolder() && NAME.matcher(entry.fileName()).matches()) {
        found.add(
            new RunFolder(
                Objects.requireNonNull(entry.location().parent()),
                Long.parseLong(entry.fileName().substring(PREFIX.length()))));
      }
    }
    found.sort(Comparator.comparingLong(RunFolder::run));
    return found;
  }

  /** Later than all runs before, even if the clock was set back. */
  static long nextRun(List<RunFolder> earlier, Instant now) {
    String digits =
        DateTimeFormatter.ofPattern("uuuuMMddHHmmssSSS", Locale.ROOT)
            .format(now.atOffset(ZoneOffset.UTC));
    return Math.max(
        Long.parseLong(digits), earlier.isEmpty() ? 0 : earlier.get(earlier.size() - 1).run + 1);
  }

  /** Fails if a listing may show some rows twice. */
  public static void requireNoSwap(FolderListing listing) throws IOException {
    for (RunFolder folder : in(listing)) {
      if (folder.journal(State.SWAPPING).exists()) {
        throw new IOException(
            "an in-place run is swapping files in "
                + folder.data
                + ", or was killed while it did; let it end, or run compact --in-place there again");
      }
    }
  }

  Location location() {
    return data.resolve(PREFIX + run);
  }

  Store.Renames store() {
    return (Store.Renames) data.store();
  }

  private Location journal(State state) {
    return location().resolve("journal." + state.name().toLowerCase(Locale.ROOT));
  }

  State state() throws IOException {
    for (State state : List.of(State.KEPT, State.SWAPPING, State.EXPIRED)) {
      if (journal(state).exists()) {
        return state;
      }
    }
    return State.WRITING;
  }

  Journal read(State state) throws IOException {
    return Journal.read(journal(state).entry());
  }

  void create() throws IOException {
    store().createFolder(location());
    share(location(), ~0);
  }

  void begin(Journal journal) throws IOException {
    journal.write(journal(State.WRITING));
    share(journal(State.WRITING), READ_WRITE_BITS);
    advance(State.WRITING, State.SWAPPING);
  }

  /** Lets whoever may change the data also undo this run, as far as this user can arrange it. */
  private void share(Location ours, int modeBits) throws IOException {
    Store.Owners owners = (Store.Owners) data.store();
    Store.Access folder = owners.access(data);
    Store.Access now = owners.access(ours);
    for (String owner : List.of(folder.owner(), now.owner())) {
      try {
        owners.setAccess(
            ours, new Store.Access(owner, folder.group(), folder.mode() & modeBits, now.acl()));
        return;
      } catch (FileSystemException notPermitted) {
        // Only the superuser may give a file away, and only a member to a group.
      }
    }
  }

  /** A swap that is complete shows it by its files, so that step alone need not reach the disk. */
  void advance(State from, State to) throws IOException {
    store().rename(journal(from), journal(to));
    if (to != State.KEPT) {
      store().sync(location());
    }
  }

  /**
   * Removes a folder whose originals are all back, or never came. Returns false if some are not.
   */
  boolean discard() throws IOException {
    List<StoreEntry> entries = location().exists() ? location().list() : List.of();
    if (entries.stream().anyMatch(entry -> entry.fileName().endsWith(Journal.ORIGINAL_SUFFIX))) {
      return false;
    }
    journal(State.SWAPPING).delete();
    for (StoreEntry entry : entries) {
      entry.location().delete();
    }
    location().delete();
    return true;
  }

  /**
   * Deletes the originals if they have been kept long enough.
   *
   * @param keep null for as long as their run asked
   */
  void expire(@Nullable Duration keep, Instant now, Consumer<String> warnings) throws IOException {
    Journal journal = read(State.KEPT);
    Duration wanted = Objects.requireNonNullElse(keep, journal.keep());
    if (!wanted.isZero() && Duration.between(journal.swapped(), now).compareTo(wanted) < 0) {
      return;
    }
    Map<String, StoreEntry> kept = Swap.byName(location());
    for (Journal.Original original : journal.originals()) {
      StoreEntry file = kept.get(original.hidden());
      if (file != null && file.length() != original.length()) {
        warnings.accept(
            file.name()
                + " was written to after it was replaced, so its folder stays; delete that once you have the new rows");
        return;
      }
    }
    advance(State.KEPT, State.EXPIRED);
    deleteExpired();
  }

  /** The journal goes last, since without it the originals would pass for the only copy. */
  void deleteExpired() throws IOException {
    for (StoreEntry entry : location().list()) {
      if (!entry.location().equals(journal(State.EXPIRED))) {
        entry.location().delete();
      }
    }
    journal(State.EXPIRED).delete();
    location().delete();
  }
}

package dev.dovetail.engine.folder.internal;

import dev.dovetail.format.io.Location;
import dev.dovetail.format.io.StoreEntry;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What Databricks' markers say of one folder's files. A job leaves {@code _started_ID} before its
 * first file and {@code _committed_ID} at its end. Files that do not count stay until a VACUUM.
 */
public final class CommitMarkers {
  private static final String STARTED = "_started_";
  private static final String COMMITTED = "_committed_";
  private static final Pattern MARKER = Pattern.compile("_(?:started|committed)_(?:vacuum)?\\d+");
  private static final String JOB_TAG = "-tid-";
  private static final Pattern JOB_IN_NAME = Pattern.compile(".*" + JOB_TAG + "(\\d+)-.*");

  /** Databricks takes a job for failed, and deletes its files, when it has not ended by then. */
  private static final Duration LONGEST_JOB = Duration.ofDays(2);

  /** The markers that no commit has settled, by job. */
  private final Map<String, StoreEntry> unfinished = new HashMap<>();

  private final Map<String, Set<String>> addedByJob = new HashMap<>();
  private final Map<String, String> markerByRemovedFile = new HashMap<>();

  private CommitMarkers() {}

  /** Reads the markers among a folder's entries. */
  public static CommitMarkers among(Iterable<StoreEntry> entries) throws IOException {
    CommitMarkers markers = new CommitMarkers();
    for (StoreEntry entry : entries) {
      if (isMarker(entry.fileName())) {
        markers.add(entry.kind() == StoreEntry.Kind.LINK ? entry.location().entry() : entry);
      }
    }
    markers.unfinished.keySet().removeAll(markers.addedByJob.keySet());
    return markers;
  }

  static CommitMarkers in(Location folder) throws IOException {
    return among(folder.list(CommitMarkers::isMarker));
  }

  private void add(StoreEntry marker) throws IOException {
    String name = marker.fileName();
    String job = name.substring(name.lastIndexOf('_') + 1);
    if (name.startsWith(STARTED)) {
      unfinished.put(job, marker);
    } else if (marker.length() == 0) {
      // The commit is being written, or the job died over it.
      unfinished.putIfAbsent(job, marker);
    } else {
      JobCommit commit = JobCommit.read(marker);
      addedByJob.put(job, commit.added());
      commit.removed().forEach(file -> markerByRemovedFile.put(file, name));
    }
  }

  public static boolean isMarker(String name) {
    return name.startsWith("_") && MARKER.matcher(name).matches();
  }

  public static boolean namesJob(String name) {
    return name.contains(JOB_TAG);
  }

  /** Databricks hides and deletes a file that bears a job's id, unless that job added it. */
  static String withoutJobTag(String name) {
    return name.replaceAll("-tid(?=-|$)", "");
  }

  /**
   * Whether a job may have started or ended while the folder was listed, so that the entries may
   * hold its files without its marker, or the reverse.
   */
  static boolean changedDuring(Location folder, List<StoreEntry> entries) throws IOException {
    List<StoreEntry> markers = entries.stream().filter(it -> isMarker(it.fileName())).toList();
    return (!markers.isEmpty() || entries.stream().anyMatch(it -> namesJob(it.fileName())))
        && !markers.equals(folder.list(CommitMarkers::isMarker));
  }

  /** Null if Databricks reads the file. That includes one whose job has no marker left. */
  public @Nullable String whyDead(String name) {
    String remover = markerByRemovedFile.get(name);
    if (remover != null) {
      return "a Databricks job removed it (" + remover + ")";
    }
    if (!namesJob(name)) {
      return null;
    }
    Matcher tagged = JOB_IN_NAME.matcher(name);
    String job = tagged.matches() ? tagged.group(1) : "";
    Set<String> added = addedByJob.get(job);
    if (added != null && !added.contains(name)) {
      return "its Databricks job committed without it (" + COMMITTED + job + ")";
    }
    StoreEntry open = unfinished.get(job);
    return open != null && open.fileName().startsWith(STARTED)
        ? "its Databricks job has not committed (" + open.fileName() + ")"
        : null;
  }

  /** Names that would be dead on a new file too. */
  public Set<String> removedNames() {
    return markerByRemovedFile.keySet();
  }

  /** The markers of jobs that may yet commit. */
  public List<StoreEntry> ofRunningJobs() {
    return unfinished.values().stream()
        .filter(marker -> marker.modified().plus(LONGEST_JOB).isAfter(Instant.now()))
        .toList();
  }

  /** An overwrite lists the files when it starts, and would not remove what takes their place. */
  public static String mayOverwrite(StoreEntry marker) {
    return marker.name()
        + " shows a Databricks job that has not committed. If it overwrites files that are swapped"
        + " meanwhile, their rows would stay. Wait for it, clear a failed job away with VACUUM,"
        + " or compact with -o.";
  }
}

package dev.dovetail.engine.folder.internal.inplace;

import dev.dovetail.engine.Ages;
import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.InputPolicy;
import dev.dovetail.engine.RewriteEngine;
import dev.dovetail.engine.folder.FolderListing;
import dev.dovetail.engine.folder.InPlaceOptions;
import dev.dovetail.engine.folder.internal.FolderJob;
import dev.dovetail.engine.folder.internal.FolderPolicy;
import dev.dovetail.format.io.Location;
import dev.dovetail.format.io.Store;
import dev.dovetail.format.io.StoreEntry;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Chooses the files that need work, and sets those of each folder apart by what they can join. */
final class Selection {
  static final String BEING_WRITTEN = "it is still being written";

  private final FolderJob job;
  private final InPlaceOptions options;
  private final InPlaceMark mark;
  private final Survey survey;
  private final FolderPolicy policy;
  private final List<CompactionResult.Skipped> skipped = new ArrayList<>();
  private final List<StoreEntry> considered = new ArrayList<>();
  private final List<FolderReplacement> replacements = new ArrayList<>();

  private boolean isRepeat;

  private record Member(StoreEntry file, boolean needsWork, String mark) {}

  /** One folder's candidates, and those of them that are small or need work. */
  private static final class Tally {
    final List<StoreEntry> candidates = new ArrayList<>();
    final Map<Survey.Kin, List<Member>> sets = new LinkedHashMap<>();
  }

  Selection(FolderJob job, InPlaceOptions options, InPlaceMark mark) {
    this.job = job;
    this.options = options;
    this.mark = mark;
    this.survey = new Survey(job, mark, Boolean.TRUE.equals(options.bucketed()));
    this.policy = new FolderPolicy(job.changes());
  }

  /** Merging across buckets would make Hive and Trino return wrong rows. */
  static void requireBucketChoice(FolderListing listing, InPlaceOptions options) {
    for (StoreEntry file : listing.files()) {
      if (options.bucketed() == null && !InPlaceNames.hiveBucket(file.fileName()).isEmpty()) {
        throw new IllegalArgumentException(
            file.name()
                + " has a name from Hive, which does not show whether the table is bucketed. Add --bucketed if it is (CLUSTERED BY), or else --not-bucketed.");
      }
    }
  }

  void choose(Tree tree, FolderListing listing, RewriteEngine engine) throws IOException {
    skipped.addAll(listing.skipped());
    for (Map.Entry<Location, Tally> folder :
        survey(atRest(tree, listing.files()), policy, engine).entrySet()) {
      Tally tally = folder.getValue();
      if (job.changes().mergeSchemas()) {
        tally =
            survey(tally.candidates, policy.forFolder(tally.candidates), engine)
                .getOrDefault(folder.getKey(), new Tally());
      }
      considered.addAll(tally.candidates);
      Map<Survey.Kin, List<StoreEntry>> chosen = new LinkedHashMap<>();
      tally.sets.forEach(
          (kin, members) -> {
            if (isWorthRewriting(members)) {
              chosen.put(kin, members.stream().map(Member::file).toList());
            }
          });
      if (!chosen.isEmpty()) {
        replacements.add(
            new FolderReplacement(
                new RunFolder(folder.getKey(), mark.run()), tally.candidates, chosen));
      }
    }
  }

  /** Small files that one run left side by side would come out the same again. */
  private static boolean isWorthRewriting(List<Member> members) {
    String mark = members.get(0).mark();
    return members.stream().anyMatch(Member::needsWork)
        || (members.size() > 1
            && (mark.isEmpty() || members.stream().anyMatch(other -> !other.mark().equals(mark))));
  }

  private List<StoreEntry> atRest(Tree tree, List<StoreEntry> files) throws IOException {
    Instant now = Instant.now();
    List<StoreEntry> old = new ArrayList<>();
    for (StoreEntry file : files) {
      if (options.minAge().isZero()
          || Duration.between(file.modified(), now).compareTo(options.minAge()) >= 0) {
        old.add(file);
      } else {
        skip(file, "it is younger than --min-age " + Ages.format(options.minAge()));
      }
    }
    Set<Location> open =
        ((Store.Locks) tree.root().store())
            .beingWritten(old.stream().map(StoreEntry::location).collect(Collectors.toSet()));
    old.stream()
        .filter(file -> open.contains(file.location()))
        .forEach(file -> skip(file, BEING_WRITTEN));
    old.removeIf(file -> open.contains(file.location()));
    return old;
  }

  private Map<Location, Tally> survey(
      List<StoreEntry> files, InputPolicy admitting, RewriteEngine engine) throws IOException {
    Map<Location, Tally> folders = new LinkedHashMap<>();
    engine.readAhead(
        files,
        file -> file,
        file -> survey.of(file, admitting),
        (file, finding) -> {
          if (finding instanceof Survey.Candidate candidate) {
            Tally tally =
                folders.computeIfAbsent(
                    Objects.requireNonNull(file.location().parent()), unused -> new Tally());
            tally.candidates.add(file);
            isRepeat |= !candidate.mark().isEmpty();
            if (candidate.small() || candidate.needsWork()) {
              tally
                  .sets
                  .computeIfAbsent(candidate.kin(), unused -> new ArrayList<>())
                  .add(new Member(file, candidate.needsWork(), candidate.mark()));
            }
          } else {
            skip(file, ((Survey.LeftAlone) finding).reason());
          }
        });
    return folders;
  }

  private void skip(StoreEntry file, String reason) {
    skipped.add(new CompactionResult.Skipped(file.name(), reason));
  }

  List<FolderReplacement> replacements() {
    return replacements;
  }

  /**
   * The listing as the rewrite sees it: the files in which the options' columns must be found, and
   * those left alone. A repeated run looks in none, since the first may have dropped them all.
   */
  FolderListing narrow(FolderListing listing) {
    Set<StoreEntry> kept = isRepeat ? Set.of() : new HashSet<>(considered);
    List<FolderListing.Folder> folders = new ArrayList<>();
    for (FolderListing.Folder folder : listing.folders()) {
      folders.add(
          new FolderListing.Folder(
              folder.relative(), folder.files().stream().filter(kept::contains).toList()));
    }
    return new FolderListing(folders, skipped, listing.visited(), listing.hidden());
  }
}

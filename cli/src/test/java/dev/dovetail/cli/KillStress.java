package dev.dovetail.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.iceberg.PathTables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills real processes at random times, and runs the job again. The times are drawn from the part
 * of a run in which it changes files, since a kill while the JVM starts would prove nothing.
 */
class KillStress {
  private static final int KILLS = Integer.getInteger("stress.kills", 200);
  private static final int PARTITIONS = 8;
  private static final int FILES = 25;

  private final Random random = new Random(Long.getLong("stress.seed", 1));
  private final Map<String, Integer> tally = new TreeMap<>();

  @TempDir Path temp;

  /** Kills runs of one kind, at times within the span that an undisturbed one took. */
  private final class Killer {
    private long spanNanos = -1;

    /** Returns false if the process ended first, as the very first always does. */
    boolean kill(Path watched, Object... args) throws IOException {
      FileTime untouched = FileTime.fromMillis(0);
      Files.setLastModifiedTime(watched, untouched);
      Process process = Child.quick(args).redirectOutput(ProcessBuilder.Redirect.DISCARD).start();
      try {
        Child.await(process, () -> watched.toFile().lastModified() != 0);
        long start = System.nanoTime();
        long wait =
            spanNanos < 0 ? Long.MAX_VALUE : (long) (random.nextDouble() * (double) spanNanos);
        while (process.isAlive() && System.nanoTime() - start < wait) {
          LockSupport.parkNanos(100_000);
        }
        process.toHandle().destroyForcibly();
        Outcome outcome = Outcome.of(process);
        if (outcome.status() != 137) {
          outcome.succeeds();
          spanNanos = System.nanoTime() - start;
        }
        return outcome.status() == 137;
      } finally {
        process.destroyForcibly();
      }
    }
  }

  private int kills() {
    return tally.values().stream().mapToInt(Integer::intValue).sum();
  }

  private static List<String> names(Path folder) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.map(path -> folder.relativize(path).toString()).sorted().toList();
    }
  }

  private void count(String job, Path folder) throws IOException {
    List<String> names = names(folder);
    boolean swapping = names.stream().anyMatch(name -> name.endsWith("journal.swapping"));
    tally.merge(job + (swapping ? ", within a swap" : ", outside a swap"), 1, Integer::sum);
  }

  @Test
  void inPlaceRunsAndTheirUndoing() throws IOException {
    Path folder = temp.resolve("folder");
    TinyFiles.write(folder, PARTITIONS, FILES);
    List<String> original = names(folder);
    Object[] compact = {"compact", folder, "--in-place", "--min-age=0"};
    Object[] undo = {"compact", folder, "--in-place", "--undo"};
    Killer anywhere = new Killer();
    Killer inSwaps = new Killer();
    Killer undoing = new Killer();

    for (int round = 0; kills() < KILLS * 3 / 5; round++) {
      // Without verification, far more of a run is its swaps.
      boolean killed =
          round % 2 == 0
              ? anywhere.kill(folder, compact)
              : inSwaps.kill(
                  folder.resolve("day=0"),
                  "compact",
                  folder,
                  "--in-place",
                  "--min-age=0",
                  "--no-verify");
      if (killed) {
        count("compact", folder);
      }
      Outcome.of(compact).succeeds();
      assertThat(TinyFiles.under(folder)).hasSize(PARTITIONS);
      TinyFiles.assertWhole(TinyFiles.under(folder), PARTITIONS, FILES);

      if (undoing.kill(folder, undo)) {
        count("undo", folder);
      }
      // The killed run and the one after it may each have swapped some folders.
      Outcome.of(undo).succeeds();
      Outcome.of(undo).succeeds();
      assertThat(names(folder)).isEqualTo(original);
      TinyFiles.assertWhole(TinyFiles.under(folder), PARTITIONS, FILES);
    }
    System.out.println("Kills in place: " + tally);
  }

  @Test
  void tableRuns() throws IOException {
    Path table = temp.resolve("table");
    TinyTable.create(table, PARTITIONS, FILES);
    List<Killer> killers = List.of(new Killer(), new Killer());

    for (int round = 0; kills() < KILLS - KILLS * 3 / 5; round++) {
      long first = PathTables.load(table.toString()).currentSnapshot().snapshotId();
      Object[] compact = {
        "compact", "--table", table, "--option", "partial-progress.enabled=" + (round % 2 == 0)
      };
      if (killers.get(round % 2).kill(table.resolve("data/day=0"), compact)) {
        int files = TinyTable.files(table).size();
        tally.merge(
            files == PARTITIONS
                ? "all committed"
                : files == PARTITIONS * FILES ? "nothing committed" : "a part committed",
            1,
            Integer::sum);
      }
      TinyFiles.assertWhole(TinyTable.files(table), PARTITIONS, FILES);
      Outcome.of(compact).succeeds();
      assertThat(TinyTable.files(table)).hasSize(PARTITIONS);
      TinyFiles.assertWhole(TinyTable.files(table), PARTITIONS, FILES);
      PathTables.load(table.toString()).manageSnapshots().setCurrentSnapshot(first).commit();
    }
    System.out.println("Kills of table runs: " + tally);
  }
}

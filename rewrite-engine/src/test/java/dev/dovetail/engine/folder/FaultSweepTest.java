package dev.dovetail.engine.folder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.dovetail.engine.EngineOptions;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Repeats a job with a fault at its first call to the store, then at its second, and so on. */
class FaultSweepTest extends InPlaceFixture {
  private static final List<String> IDS = List.of("1", "2", "3", "4");
  private static final EngineOptions ONE_THREAD = EngineOptions.defaults().withThreads(1);

  private SortedMap<String, String> old;

  private interface Job {
    void run(FaultyStore store) throws IOException;
  }

  private interface Check {
    /** The failure is null if the job reported success. */
    void after(IOException failure) throws IOException;
  }

  @BeforeEach
  void writeInputs() throws IOException {
    id("day=1/a.parquet", 1);
    id("day=1/b.parquet", 2);
    text("day=1/.b.parquet.crc", "checksum");
    id("day=2/a.parquet", 3);
    id("day=2/b.parquet", 4);
    old = contents(in);
  }

  private void sweep(Fault.Kind kind, Job job, Check check) throws IOException {
    Map<String, String> start = contents(temp);
    Map<String, FileTime> times = new HashMap<>();
    for (String name : start.keySet()) {
      times.put(name, Files.getLastModifiedTime(temp.resolve(name)));
    }
    for (int n = 0; ; n++) {
      Fault fault = new Fault(kind, n);
      FaultyStore store = new FaultyStore(fault);
      IOException failure = null;
      try {
        job.run(store);
      } catch (IOException e) {
        failure = e;
      }
      Thread.interrupted();
      try {
        assertThat(store.openHandles()).isZero();
        assertThat(failure == null || fault.hasStruck()).isTrue();
        check.after(failure);
      } catch (AssertionError e) {
        throw new AssertionError(
            fault + ", call " + n + ", ended in " + failure + e.getMessage(), e);
      }
      if (!fault.hasStruck()) {
        return;
      }
      reset(start, times);
    }
  }

  private void reset(Map<String, String> contents, Map<String, FileTime> times) throws IOException {
    for (String name : new TreeSet<>(contents(temp).keySet()).descendingSet()) {
      Files.delete(temp.resolve(name));
    }
    for (Map.Entry<String, String> entry : contents.entrySet()) {
      Path path = temp.resolve(entry.getKey());
      if (entry.getValue().equals("/")) {
        Files.createDirectory(path);
      } else {
        Files.writeString(path, entry.getValue(), StandardCharsets.ISO_8859_1);
        Files.setLastModifiedTime(path, times.get(entry.getKey()));
      }
    }
  }

  private void copy(FaultyStore store) throws IOException {
    run(FolderCompaction.builder(List.of(store.at(in)), store.at(out)).engine(ONE_THREAD));
  }

  private Job replace(InPlaceOptions options) {
    return store -> run(FolderCompaction.inPlace(store.at(in), options).engine(ONE_THREAD));
  }

  private void takeBack(FaultyStore store) throws IOException {
    InPlaceUndo.of(store.at(in)).execute();
  }

  private static FaultyStore sound() {
    return new FaultyStore((call, real) -> real.run());
  }

  private void assertCompacted() throws IOException {
    assertThat(visible()).hasSize(2);
    assertThat(ids(in)).isEqualTo(IDS);
  }

  /** A lock file stays only if deleting it was the call that failed. */
  private SortedMap<String, String> withoutLocks() throws IOException {
    SortedMap<String, String> contents = contents(in);
    contents.keySet().removeIf(name -> name.startsWith(".dovetail-lock-"));
    return contents;
  }

  @ParameterizedTest
  @EnumSource(names = "KILL", mode = EnumSource.Mode.EXCLUDE)
  void aCopyIsCompleteOrAbsent(Fault.Kind kind) throws IOException {
    // An output that exists is published entry by entry, and a new one in one step.
    if (kind == Fault.Kind.FAILURE) {
      Files.createDirectory(out);
    }
    Map<String, String> before = contents(temp);
    sweep(
        kind,
        this::copy,
        failure -> {
          if (failure == null) {
            assertThat(ids(out)).isEqualTo(IDS);
            assertThat(contents(temp).keySet()).noneMatch(name -> name.contains(".dovetail"));
          } else {
            assertThat(contents(temp)).isEqualTo(before);
          }
        });
  }

  @ParameterizedTest
  @EnumSource(names = "KILL", mode = EnumSource.Mode.EXCLUDE)
  void inPlaceGivesTheNewFilesOrExactlyTheOld(Fault.Kind kind) throws IOException {
    sweep(
        kind,
        replace(AT_ONCE),
        failure -> {
          if (failure == null) {
            assertCompacted();
            takeBack(sound());
            assertThat(contents(in)).isEqualTo(old);
          } else {
            assertThat(failure).isNotInstanceOf(UnfinishedSwapException.class);
            assertThat(contents(in)).isEqualTo(old);
          }
        });
  }

  @ParameterizedTest
  @EnumSource(names = {"FAILURE", "LOST_REPLY", "INTERRUPT"})
  void anUndoGivesExactlyTheOldFilesOrChangesNothing(Fault.Kind kind) throws IOException {
    replace(AT_ONCE).run(sound());
    Map<String, String> compacted = contents(in);
    sweep(
        kind,
        this::takeBack,
        failure -> assertThat(withoutLocks()).isEqualTo(failure == null ? old : compacted));
  }

  @Test
  void afterAKillNoRowIsOutOfSightAndTheNextRunClearsUp() throws IOException {
    Job job = replace(AT_ONCE.withKeepOriginals(Duration.ZERO));
    sweep(
        Fault.Kind.KILL,
        job,
        failure -> {
          List<String> seen = ids(in);
          assertThat(seen).containsAll(IDS);
          if (failure != null && !(failure instanceof UnfinishedSwapException)) {
            assertThat(visible()).hasSize(4);
          }
          job.run(sound());
          assertCompacted();
          assertThat(hidden()).isEmpty();
        });
  }

  @Test
  void aKilledUndoIsFinishedByTheNextAndGoesBackOneRunOnly() throws IOException {
    replace(AT_ONCE).run(sound());
    id("day=1/c.parquet", 5);
    id("day=2/c.parquet", 6);
    Map<String, String> betweenRuns = contents(in);
    replace(AT_ONCE).run(sound());
    sweep(
        Fault.Kind.KILL,
        this::takeBack,
        failure -> {
          assertThat(ids(in)).containsAll(IDS).contains("5", "6");
          if (failure != null) {
            takeBack(sound());
          }
          assertThat(withoutLocks()).isEqualTo(betweenRuns);
        });
  }

  /** The first folder takes six renames: the journal twice, an output, two files and a checksum. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5})
  void aRecoveryCanBeKilledToo(int rename) throws IOException {
    killAtRename(rename);
    // No file is old enough, so these runs only recover.
    Job recovery = replace(AT_ONCE.withMinAge(Duration.ofDays(1)));
    sweep(
        Fault.Kind.KILL,
        recovery,
        failure -> {
          recovery.run(sound());
          assertThat(ids(in)).isEqualTo(IDS);
          takeBack(sound());
          assertThat(contents(in)).isEqualTo(old);
        });
  }

  @ParameterizedTest
  @ValueSource(strings = {"replaced", "cut short", "deleted"})
  void whatAWriterDoesToAnInputMeanwhileIsNeverUndone(String change) throws IOException {
    Path input = in.resolve("day=2/a.parquet");
    byte[] other = Files.readAllBytes(write("../other", "required int32 id;", of(7), of(8)));
    byte[] written = change.equals("replaced") ? other : Arrays.copyOf(other, 20);
    Map<String, String> start = contents(temp);
    Map<String, FileTime> times = new HashMap<>();
    start.keySet().forEach(name -> times.put(name, FileTime.fromMillis(0)));
    for (int n = 0; ; n++) {
      reset(start, times);
      AtomicInteger callsLeft = new AtomicInteger(n);
      AtomicBoolean changed = new AtomicBoolean();
      FaultyStore store =
          new FaultyStore(
              (call, real) -> {
                if (Set.of("list", "open", "read", "rename").contains(call)
                    && callsLeft.getAndDecrement() == 0
                    && Files.exists(input)) {
                  changed.set(true);
                  if (change.equals("deleted")) {
                    Files.delete(input);
                  } else {
                    Files.write(input, written);
                  }
                }
                real.run();
              });
      Throwable failure = catchThrowable(() -> replace(AT_ONCE).run(store));
      if (!changed.get()) {
        assertThat(failure).isNull();
        assertThat(n).isGreaterThan(20);
        return;
      }
      if (failure != null) {
        assertThat(failure).isInstanceOf(IOException.class).hasMessageContaining(input.toString());
        assertThat(hidden()).isEmpty();
      }
      if (change.equals("cut short")) {
        assertThat(input).hasBinaryContent(written);
        Files.delete(input);
      }
      assertThat(String.join("", ids(in)))
          .as("call %s", n)
          .isEqualTo(change.equals("replaced") ? "12478" : "124");
    }
  }
}

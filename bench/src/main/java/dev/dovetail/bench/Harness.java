package dev.dovetail.bench;

import dev.dovetail.bench.data.DataCache;
import dev.dovetail.bench.data.Dataset;
import dev.dovetail.bench.peer.DuckDb;
import dev.dovetail.bench.peer.Peer;
import dev.dovetail.bench.peer.SparkPeer;
import dev.dovetail.bench.report.Figures;
import dev.dovetail.bench.report.Report;
import dev.dovetail.bench.result.CellResult;
import dev.dovetail.bench.result.Conditions;
import dev.dovetail.bench.result.Results;
import dev.dovetail.bench.suite.Cell;
import dev.dovetail.bench.suite.Preset;
import dev.dovetail.bench.suite.Workload;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.stream.Stream;

/** Runs cells peer by peer, and writes the results after each. */
final class Harness {
  private final List<Peer> peers;
  private final List<Cell> cells;
  private final Conditions conditions;
  private final Report report;
  private final PrintWriter progress;
  private final Map<String, CellResult> done = new HashMap<>();

  Harness(
      List<Peer> peers,
      List<Cell> cells,
      Conditions conditions,
      Report report,
      PrintWriter progress) {
    this.peers = peers;
    this.cells = cells;
    this.conditions = conditions;
    this.report = report;
    this.progress = progress;
  }

  /** All peers on the class path, the baseline first, since the others' ratios need its times. */
  static List<Peer> findPeers() {
    return ServiceLoader.load(Peer.class).stream()
        .map(ServiceLoader.Provider::get)
        .sorted(Comparator.comparing(peer -> !(peer instanceof SparkPeer)))
        .toList();
  }

  Results run(DataCache cache, Scratch scratch, Path logs) throws IOException, SQLException {
    Preset preset = conditions.preset();
    Set<Workload> timed = new LinkedHashSet<>();
    Set<Dataset> all = new LinkedHashSet<>();
    for (Cell cell : cells) {
      timed.add(cell.workload());
      all.add(cell.workload().input());
      all.add(cell.workload().dividedBy(preset.warmUpDivisor()).input());
    }
    cache.fill(all, set -> progress.println("generating " + set.name()));
    try (DuckDb reader = new DuckDb(preset.threads())) {
      Map<String, Content> byQuery = new HashMap<>();
      Map<Workload, Content> inputs = new HashMap<>();
      for (Workload work : timed) {
        List<Path> files = cache.files(work.input());
        String live = work.deletes().liveRows(files);
        String rows = work.expiry() == null ? live : work.expiry().appliedTo(live);
        if (!byQuery.containsKey(rows)) {
          byQuery.put(rows, Content.read(reader, inPageCache(files), rows));
        }
        inputs.put(work, byQuery.get(rows));
      }
      CellRunner.Shared shared = new CellRunner.Shared(preset, scratch, reader, inputs, logs);
      for (Peer peer : peers) {
        runCellsOf(peer, shared);
      }
    }
    return results();
  }

  private static List<Path> inPageCache(List<Path> files) throws IOException {
    for (Path file : files) {
      Files.copy(file, OutputStream.nullOutputStream());
    }
    return files;
  }

  private void runCellsOf(Peer peer, CellRunner.Shared shared) throws IOException, SQLException {
    try (CellRunner runner = new CellRunner(peer, shared)) {
      for (Cell cell : cells) {
        if (cell.peer().equals(peer.name())) {
          CellResult result = runner.run(cell, results());
          done.put(cell.id(), result);
          report.writeText(results());
          progress.printf(
              "[%s/%s] %s: %s%s%n",
              done.size(),
              cells.size(),
              cell.id(),
              results().show(cell.id(), Figures::timeAndSpeedUp),
              result.problem() == null ? "" : ": " + result.problem());
        }
      }
    }
  }

  private Results results() {
    return new Results(
        conditions,
        cells.stream().flatMap(cell -> Stream.ofNullable(done.get(cell.id()))).toList(),
        cells.stream().map(Cell::id).filter(id -> !done.containsKey(id)).toList());
  }
}

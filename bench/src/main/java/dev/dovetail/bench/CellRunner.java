package dev.dovetail.bench;

import dev.dovetail.bench.fork.PeerJvm;
import dev.dovetail.bench.fork.Reply;
import dev.dovetail.bench.fork.Request;
import dev.dovetail.bench.fork.Timing;
import dev.dovetail.bench.peer.DovetailPeer;
import dev.dovetail.bench.peer.DuckDb;
import dev.dovetail.bench.peer.Job;
import dev.dovetail.bench.peer.Peer;
import dev.dovetail.bench.peer.SlowStoragePeer;
import dev.dovetail.bench.result.CellResult;
import dev.dovetail.bench.result.CellResult.Status;
import dev.dovetail.bench.result.Measured;
import dev.dovetail.bench.result.Results;
import dev.dovetail.bench.suite.Cell;
import dev.dovetail.bench.suite.Preset;
import dev.dovetail.bench.suite.Workload;
import dev.dovetail.format.order.RowOrder;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Has one peer's cells timed in its JVM, and checks each output while that JVM is idle. */
final class CellRunner implements AutoCloseable {
  /** What the runners of all peers share. */
  record Shared(
      Preset preset, Scratch scratch, DuckDb reader, Map<Workload, Content> inputs, Path logs) {}

  private final Peer peer;
  private final Shared shared;
  private @Nullable PeerJvm jvm;

  CellRunner(Peer peer, Shared shared) {
    this.peer = peer;
    this.shared = shared;
  }

  CellResult run(Cell cell, Results earlier) throws IOException, SQLException {
    Preset preset = shared.preset();
    Scratch scratch = shared.scratch();
    Workload smaller = cell.workload().dividedBy(preset.warmUpDivisor());
    int rounds = jvm == null ? Preset.FIRST_WARM_UP_ROUNDS : 1;
    Request request =
        new Request(
            scratch.stage(
                "warm-up", smaller, cell.options(), rounds, preset.warmUpMillis(), shared.reader()),
            scratch.stage(
                "timed", cell.workload(), cell.options(), 1, preset.millis(), shared.reader()));
    if (jvm == null) {
      Path log = shared.logs().resolve(peer.name().replaceAll("[^\\w-]", "_") + ".log");
      jvm = new PeerJvm(peer, preset.threads(), scratch.root(), log);
    }
    Reply reply = jvm.ask(request);
    if (reply instanceof Reply.Timed timed) {
      return check(cell, request.timed().job(), timed, earlier);
    }
    if (reply instanceof Reply.Declined declined) {
      return result(cell, Status.DECLINED, declined.reason(), null);
    }
    // The next cell gets a new JVM, since this one may be dead or out of memory.
    close();
    return result(cell, Status.FAILED, ((Reply.Failed) reply).reason(), null);
  }

  private CellResult check(Cell cell, Job job, Reply.Timed timed, Results earlier)
      throws IOException, SQLException {
    List<Path> files = Scratch.outputs(job, peer.commits());
    if (files.isEmpty() || !Collections.disjoint(files, job.inputs())) {
      String problem =
          files.isEmpty() ? "it wrote no .parquet file" : "it left inputs in the table";
      return result(cell, Status.FAILED, problem, null);
    }
    Content output;
    try {
      output = Content.read(shared.reader(), files);
    } catch (SQLException e) {
      return result(cell, Status.FAILED, "DuckDB cannot read the output: " + e.getMessage(), null);
    }
    Content input = Objects.requireNonNull(shared.inputs().get(cell.workload()));
    Optional<String> fault = output.differenceFrom(input);
    if (fault.isEmpty() && cell.tierCheck() != null) {
      fault = cell.tierCheck().fault(timed.notes().bytesByTier());
    }
    String order = cell.options().get(Job.SORT_ORDER);
    if (fault.isEmpty() && order != null) {
      fault = new Layouts(shared.reader(), files).fault(RowOrder.parse(order));
    }
    if (fault.isPresent()) {
      return result(cell, Status.FAILED, fault.get(), null);
    }
    Optional<Timing> baseline =
        cell.id().equals(cell.baseline())
            ? Optional.of(timed.timing())
            : earlier.measured(cell.baseline()).map(Measured::timing);
    Double speedUp = baseline.map(it -> it.seconds() / timed.timing().seconds()).orElse(null);
    return result(
        cell,
        Status.PASSED,
        null,
        new Measured(timed.timing(), speedUp, input.stats(), output.stats(), timed.notes()));
  }

  private CellResult result(
      Cell cell, Status status, @Nullable String problem, @Nullable Measured measured) {
    return new CellResult(
        cell.id(),
        cell.suite(),
        cell.workload().name(),
        cell.contender(),
        peer instanceof DovetailPeer || peer instanceof SlowStoragePeer,
        cell.baseline(),
        status,
        problem,
        measured);
  }

  @Override
  public void close() {
    if (jvm != null) {
      jvm.close();
      jvm = null;
    }
  }
}

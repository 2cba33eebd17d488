package dev.dovetail.iceberg.cleanup;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * A Flink sink that has written to a branch. When it resumes, it walks back through the branch's
 * snapshots to learn which of its checkpoints are committed. If it finds none, it commits them
 * again.
 */
record FlinkJob(String id, String branch, Snapshot lastCommit) {
  private static final String CHECKPOINT = "flink.max-committed-checkpoint-id";

  /** A job that has ended looks like one that is paused, so all are taken for paused. */
  static List<FlinkJob> of(TableMetadata table) {
    List<FlinkJob> jobs = new ArrayList<>();
    table
        .refs()
        .forEach(
            (name, ref) -> {
              if (ref.isBranch()) {
                Set<String> sinks = new HashSet<>();
                for (Snapshot snapshot :
                    SnapshotUtil.ancestorsOf(ref.snapshotId(), table::snapshot)) {
                  Map<String, String> summary =
                      Objects.requireNonNullElse(snapshot.summary(), Map.of());
                  String id = summary.getOrDefault("flink.job-id", "without an id");
                  if (summary.containsKey(CHECKPOINT)
                      && sinks.add(id + "/" + summary.get("flink.operator-id"))) {
                    jobs.add(new FlinkJob(id, name, snapshot));
                  }
                }
              }
            });
    return jobs;
  }
}

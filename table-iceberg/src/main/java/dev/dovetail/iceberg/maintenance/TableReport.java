package dev.dovetail.iceberg.maintenance;

import java.util.Comparator;
import java.util.List;

/** What maintenance did to one table. There is no step for a policy that the table lacks. */
public record TableReport(String table, List<Step> steps) {
  /** That of the worst step. */
  public Step.Status status() {
    return steps.stream().map(Step::status).max(Comparator.naturalOrder()).orElse(Step.Status.DONE);
  }

  public boolean changedTable() {
    return steps.stream().anyMatch(Step::changedTable);
  }
}

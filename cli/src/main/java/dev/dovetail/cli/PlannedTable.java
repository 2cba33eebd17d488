package dev.dovetail.cli;

import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.ProgressListener;
import dev.dovetail.iceberg.CommitUnknownException;
import dev.dovetail.iceberg.TableCompaction;
import java.io.IOException;

/** The planned compaction of an Iceberg table. */
record PlannedTable(TableCompaction.Plan plan) implements Compaction {
  static PlannedTable of(
      TableAddress address, RewriteOptions rewrite, TableOptions options, boolean verify)
      throws IOException {
    EngineOptions engine = rewrite.engine();
    TableCompaction.Builder builder =
        TableCompaction.builder(address.load())
            .write(rewrite::applyTo)
            .engine(engine)
            .verify(verify);
    options.applyTo(builder);
    rewrite.sort.applyTo(builder);
    return new PlannedTable(builder.build().plan());
  }

  @Override
  public long inputBytes() {
    return plan.inputBytes();
  }

  @Override
  public CompactionResult estimate() throws IOException {
    return plan.estimate();
  }

  @Override
  public CompactionResult execute(ProgressListener progress) throws IOException {
    try {
      return plan.execute(progress);
    } catch (CommitUnknownException e) {
      throw new CommandException(ExitStatus.COMMIT_UNKNOWN, String.valueOf(e.getMessage()), e);
    }
  }
}

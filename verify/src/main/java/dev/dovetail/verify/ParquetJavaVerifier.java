package dev.dovetail.verify;

import dev.dovetail.engine.ProgressListener;
import dev.dovetail.engine.VerificationException;
import dev.dovetail.engine.Verifier;
import dev.dovetail.engine.Verifier.Changes;
import dev.dovetail.format.io.SourceFile;
import dev.dovetail.verify.internal.FolderPair;
import dev.dovetail.verify.internal.OrderedComparison;
import dev.dovetail.verify.internal.SchemaRules;
import dev.dovetail.verify.internal.Workers;
import java.io.IOException;
import java.util.List;

/**
 * Compares every level and value bit for bit. Footers, pages and encodings are read by
 * parquet-java, so a fault in Dovetail's own readers cannot hide one in its writers.
 */
public final class ParquetJavaVerifier implements Verifier {
  private final Workers workers;

  /** All calls share these threads, which end by themselves when idle. */
  public ParquetJavaVerifier(int threads) {
    workers = new Workers(threads);
  }

  @Override
  public void verify(List<SourceFile> inputs, List<SourceFile> outputs, Changes changes)
      throws IOException {
    SchemaRules rules = SchemaRules.ofRewrite(changes);
    Difference difference =
        changes.reordered()
            ? new FolderPair("", inputs, outputs).difference(rules, workers)
            : new OrderedComparison(rules, workers)
                .firstDifference(inputs, outputs, ProgressListener.NONE);
    if (difference != null) {
      throw new VerificationException(difference.description());
    }
  }
}

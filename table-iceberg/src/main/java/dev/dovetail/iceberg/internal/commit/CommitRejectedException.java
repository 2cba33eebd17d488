package dev.dovetail.iceberg.internal.commit;

import java.io.IOException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.jspecify.annotations.Nullable;

/** A commit surely did not land, so the files written for it may be removed. */
public final class CommitRejectedException extends IOException {
  public CommitRejectedException(String reason, @Nullable Throwable cause) {
    super(reason, cause);
  }

  /** Whether another writer may be the cause, so that a second attempt may succeed. */
  public boolean isConflict() {
    return getCause() instanceof ValidationException || getCause() instanceof CommitFailedException;
  }
}

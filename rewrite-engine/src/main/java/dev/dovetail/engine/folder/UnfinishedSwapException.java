package dev.dovetail.engine.folder;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Files were being swapped in place, and the swap could be neither finished nor taken back. No row
 * is lost, but readers may see some twice until the next in-place run on the folder settles it.
 */
public final class UnfinishedSwapException extends IOException {
  public UnfinishedSwapException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}

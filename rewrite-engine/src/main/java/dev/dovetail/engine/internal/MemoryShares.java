package dev.dovetail.engine.internal;

import java.io.InterruptedIOException;
import java.util.concurrent.Semaphore;

/** Bytes that threads wait for, in the order of asking. Who asks for too many gets them all. */
final class MemoryShares {
  private static final int BYTES_PER_PERMIT = 1 << 16;

  private final long total;
  private final Semaphore free;

  MemoryShares(long total) {
    this.total = total;
    this.free = new Semaphore(permits(total), true);
  }

  void take(long bytes) throws InterruptedIOException {
    try {
      free.acquire(permits(bytes));
    } catch (InterruptedException e) {
      throw Tasks.interrupted();
    }
  }

  void giveBack(long bytes) {
    free.release(permits(bytes));
  }

  private int permits(long bytes) {
    return (int) Math.min(Integer.MAX_VALUE, Math.min(bytes, total) / BYTES_PER_PERMIT + 1);
  }
}

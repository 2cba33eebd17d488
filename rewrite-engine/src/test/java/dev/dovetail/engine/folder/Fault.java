package dev.dovetail.engine.folder;

import java.io.IOException;
import java.util.Set;

/** One fault, which strikes at the n-th call that it can strike. */
final class Fault implements FaultyStore.Hook {
  enum Kind {
    /** One call fails. */
    FAILURE,
    /** One change is made, but reported as failed. */
    LOST_REPLY,
    /** From then on, nothing that needs room succeeds. */
    FULL_DISK,
    /** The calling thread is interrupted, as by Ctrl-C. */
    INTERRUPT,
    /** From then on, no call does anything. */
    KILL;

    boolean strikes(String call) {
      return switch (this) {
        case FAILURE -> true;
        case LOST_REPLY, KILL, INTERRUPT -> FaultyStore.CHANGES.contains(call);
        case FULL_DISK ->
            Set.of("create", "write", "finish", "createFolder", "hold").contains(call);
      };
    }
  }

  private final Kind kind;
  private final Thread caller = Thread.currentThread();
  private int callsLeft;
  private String struck;

  Fault(Kind kind, int n) {
    this.kind = kind;
    this.callsLeft = n;
  }

  synchronized boolean hasStruck() {
    return struck != null;
  }

  @Override
  public synchronized void around(String call, FaultyStore.Step real) throws IOException {
    if (struck == null && kind.strikes(call) && callsLeft-- == 0) {
      struck = call;
      if (kind == Kind.INTERRUPT) {
        real.run();
        caller.interrupt();
        return;
      }
      if (kind == Kind.LOST_REPLY) {
        real.run();
      }
      throw new IOException("injected");
    }
    if (struck != null && (kind == Kind.KILL || (kind == Kind.FULL_DISK && kind.strikes(call)))) {
      throw new IOException("injected");
    }
    real.run();
  }

  @Override
  public synchronized String toString() {
    return kind + " at " + struck;
  }
}

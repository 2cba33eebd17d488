package dev.dovetail.bench.peer;

/** Says why a program cannot do a job. The cell is reported, and does not fail the run. */
public final class DeclinedException extends Exception {
  public DeclinedException(String reason) {
    super(reason);
  }
}

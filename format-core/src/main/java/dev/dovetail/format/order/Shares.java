package dev.dovetail.format.order;

/** A range of positions, in one equal share for each thread if it is long enough for that. */
public record Shares(int from, int to, Parallelism parallelism) {
  /** Less work than this is done before another thread has woken up. */
  public static final int LEAST_SHARE = 1 << 15;

  /** Work on the positions of one share. */
  @FunctionalInterface
  public interface Work {
    void run(int share, int from, int to);
  }

  public int count() {
    return Math.max(1, Math.min(parallelism.threads(), (to - from) / LEAST_SHARE));
  }

  public void run(Work work) {
    if (count() == 1) {
      work.run(0, from, to);
    } else {
      parallelism.run(count(), share -> work.run(share, start(share), start(share + 1)));
    }
  }

  private int start(int share) {
    return from + (int) ((long) (to - from) * share / count());
  }
}

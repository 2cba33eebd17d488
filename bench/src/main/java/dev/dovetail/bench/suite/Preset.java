package dev.dovetail.bench.suite;

/**
 * How much data and time a run gets.
 *
 * @param rows of store_sales; the other data sets are sized in proportion
 * @param warmUpDivisor how many times smaller the copy for warming up is
 * @param millis how long a cell's timed runs are repeated
 */
public record Preset(long rows, int warmUpDivisor, long millis, int threads) {
  public static final long FULL_ROWS = 10_000_000;
  public static final long LEAST_ROWS = 10_000;

  /** A JVM's first cell also has to load and compile the code that later ones share. */
  public static final int FIRST_WARM_UP_ROUNDS = 5;

  public Preset {
    if (rows < LEAST_ROWS) {
      throw new IllegalArgumentException("--rows must be at least " + LEAST_ROWS + ", not " + rows);
    }
    if (millis < 1) {
      throw new IllegalArgumentException("--seconds must be at least 0.001");
    }
    if (threads < 1) {
      throw new IllegalArgumentException("--threads must be at least 1, not " + threads);
    }
  }

  public static Preset full() {
    return new Preset(FULL_ROWS, 10, 3000, Runtime.getRuntime().availableProcessors());
  }

  public static Preset quick() {
    return new Preset(500_000, 4, 1000, Runtime.getRuntime().availableProcessors());
  }

  public long warmUpMillis() {
    return (millis + 1) / 2;
  }
}

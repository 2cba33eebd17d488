package dev.dovetail.bench.report;

import dev.dovetail.bench.result.Measured;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** Numbers as reports show them, the same in every locale. */
public final class Figures {
  private Figures() {}

  public static String seconds(double seconds) {
    return digits(seconds, 3) + " s";
  }

  public static String times(double ratio) {
    return digits(ratio, ratio < 100 ? 2 : 3) + "x";
  }

  public static String share(double ratio) {
    return String.format(Locale.ROOT, "%.3f", ratio);
  }

  static String percent(double share) {
    return Math.round(100 * share) + "%";
  }

  public static String mebibytes(long bytes) {
    return digits(bytes / (double) (1 << 20), 3) + " MiB";
  }

  public static String timeAndSpeedUp(Measured cell) {
    Double speedUp = cell.speedUp();
    return seconds(cell.timing().seconds()) + (speedUp == null ? "" : " (" + times(speedUp) + ")");
  }

  private static String digits(double value, int significant) {
    return new BigDecimal(value).round(new MathContext(significant)).toPlainString();
  }
}

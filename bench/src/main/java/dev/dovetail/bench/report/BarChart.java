package dev.dovetail.bench.report;

import dev.dovetail.bench.result.CellResult;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleFunction;

/** Horizontal bars, each labelled with its value. */
public record BarChart(String title, DoubleFunction<String> format, List<Bar> bars) {
  /** Dovetail's bars get a colour of their own. */
  public record Bar(String label, double value, boolean dovetail) {}

  public static BarChart ofSpeedUps(String title, List<CellResult> cells) {
    List<Bar> bars = new ArrayList<>();
    for (CellResult cell : cells) {
      Double speedUp = cell.measured() == null ? null : cell.measured().speedUp();
      if (speedUp != null) {
        bars.add(new Bar(cell.workload() + ": " + cell.contender(), speedUp, cell.dovetail()));
      }
    }
    return new BarChart(title, Figures::times, bars);
  }
}

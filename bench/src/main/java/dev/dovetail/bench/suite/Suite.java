package dev.dovetail.bench.suite;

import dev.dovetail.bench.report.Section;
import dev.dovetail.bench.result.Results;
import java.util.List;

/** A question to measure. To add one, implement this and list it in {@link #all}. */
public interface Suite {
  static List<Suite> all(Preset preset, Guests guests) {
    return List.of(
        new MatrixSuite(preset, guests),
        new StorageSuite(preset),
        new PrefetchSuite(preset),
        new ShapesSuite(preset, guests),
        new DeletesSuite(preset),
        new SortingSuite(preset),
        new ExpirySuite(preset));
  }

  /** The first part of its cells' ids. */
  String name();

  List<Cell> cells();

  /** Its part of the report. Any of its cells may be missing from the results. */
  Section summarize(Results results);
}

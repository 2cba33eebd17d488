package dev.dovetail.engine.folder.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class OutputNamesTest {
  @Test
  void namesStillSortPastFiveDigits() {
    List<OutputNames.Slot> slots =
        Collections.nCopies(100_001, new OutputNames.Slot("a.parquet", false));

    List<String> names = OutputNames.assign(slots, Set.of());

    assertThat(names).isSorted().startsWith("part-000000.parquet").endsWith("part-100000.parquet");
  }
}

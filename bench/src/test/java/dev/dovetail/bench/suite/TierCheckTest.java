package dev.dovetail.bench.suite;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class TierCheckTest {
  @Test
  void aBuiltInTierMayLeaveOnePercentToOthers() {
    TierCheck page = new TierCheck("page");
    assertThat(page.fault(Map.of("page", 990L, "row", 10L))).isEmpty();
    assertThat(page.fault(Map.of("page", 989L, "row", 11L)))
        .contains("the page tier took 989 of 1000 bytes: {page=989, row=11}");
    assertThat(page.fault(Map.of())).isPresent();
  }

  @Test
  void aThirdPartyTierMustTakeSomething() {
    TierCheck floats = new TierCheck("floats");
    assertThat(floats.fault(Map.of("floats", 1L, "row", 999L))).isEmpty();
    assertThat(floats.fault(Map.of("row", 1000L))).isPresent();
  }
}

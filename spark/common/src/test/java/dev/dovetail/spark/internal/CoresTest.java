package dev.dovetail.spark.internal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CoresTest {
  private static final Cores IDLE = new Cores(4, 8, 8, 1);

  @Test
  void tasksThatFillTheClusterKeepToOneSlotEach() {
    assertThat(IDLE.shareOf(32)).isEqualTo(new TaskShare(1, 0.125));
    assertThat(IDLE.shareOf(5000)).isEqualTo(new TaskShare(1, 0.125));
    assertThat(new Cores(4, 8, 8, 2).shareOf(5000)).isEqualTo(new TaskShare(2, 0.25));
  }

  @Test
  void fewerTasksShareTheCoresOfTheirExecutor() {
    assertThat(IDLE.shareOf(1)).isEqualTo(new TaskShare(8, 1));
    assertThat(IDLE.shareOf(4)).isEqualTo(new TaskShare(8, 1));
    assertThat(IDLE.shareOf(5)).isEqualTo(new TaskShare(4, 0.5));
  }

  @Test
  void coresThatOtherJobsUseAreNotTaken() {
    assertThat(new Cores(4, 8, 2, 1).shareOf(1)).isEqualTo(new TaskShare(2, 0.25));
    assertThat(new Cores(4, 8, 0, 1).shareOf(1)).isEqualTo(new TaskShare(1, 0.125));
  }
}

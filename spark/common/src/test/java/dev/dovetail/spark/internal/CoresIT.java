package dev.dovetail.spark.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.Test;

class CoresIT {
  @Test
  void aLoneTaskGetsTheIdleCoresAndBooksItsMemoryWithSpark() throws Exception {
    SparkConf conf =
        new SparkConf()
            .setMaster("local[4]")
            .setAppName("cores")
            .set("spark.ui.enabled", "false")
            .set("spark.driver.host", "127.0.0.1");
    try (JavaSparkContext context = new JavaSparkContext(conf)) {
      context.sc().listenerBus().waitUntilEmpty(120_000);
      Cores cores = Cores.of(context.sc());
      assertThat(cores.shareOf(1).threads()).isEqualTo(4);

      TaskShare quarter = cores.shareOf(4);
      long[] seen =
          context
              .parallelize(List.of(1L << 40), 1)
              .map(
                  inputBytes -> {
                    TaskContext task = TaskContext.get();
                    try (TaskShare.Lease lease = quarter.lease(task, inputBytes)) {
                      return new long[] {
                        lease.engineOptions().threads(),
                        lease.engineOptions().memory(),
                        task.taskMemoryManager().getMemoryConsumptionForThisTask()
                      };
                    }
                  })
              .first();
      long eighthOfHeap = Runtime.getRuntime().maxMemory() / 8;
      assertThat(seen).containsExactly(1, eighthOfHeap, eighthOfHeap);
    }
  }
}

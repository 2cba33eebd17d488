package dev.dovetail.spark.internal;

import org.apache.spark.SparkContext;
import org.apache.spark.status.api.v1.ExecutorSummary;

/**
 * The cluster's cores as a run begins.
 *
 * @param idle the idle cores of the busiest executor
 */
record Cores(int executors, int perExecutor, int idle, int perTask) {
  static Cores of(SparkContext context) {
    int perTask = context.getConf().getInt("spark.task.cpus", 1);
    int executors = 0;
    int perExecutor = 0;
    int idle = Integer.MAX_VALUE;
    for (var all = context.statusStore().executorList(true).iterator(); all.hasNext(); ) {
      ExecutorSummary executor = all.next();
      // A cluster's driver is listed too, without cores.
      if (executor.totalCores() > 0) {
        executors++;
        perExecutor = Math.max(perExecutor, executor.totalCores());
        idle = Math.min(idle, executor.totalCores() - perTask * executor.activeTasks());
      }
    }
    return executors == 0
        ? new Cores(1, context.getConf().getInt("spark.executor.cores", perTask), 0, perTask)
        : new Cores(executors, perExecutor, idle, perTask);
  }

  int slots() {
    return Math.max(1, executors * (perExecutor / perTask));
  }

  /** Spark deals tasks out to the executors in turn, so they share each one's idle cores evenly. */
  TaskShare shareOf(long tasksAtOnce) {
    long perHost = Math.max(1, (tasksAtOnce + executors - 1) / executors);
    int threads = (int) Math.max(perTask, idle / perHost);
    return new TaskShare(threads, Math.min(1, (double) threads / perExecutor));
  }
}

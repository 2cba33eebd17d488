package dev.dovetail.spark;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.AccumulableInfo;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;

/** What Spark's UI is told, from now until this is closed. */
final class SparkEvents extends SparkListener implements AutoCloseable {
  final List<String> descriptions = new CopyOnWriteArrayList<>();
  final List<Integer> tasksOfStages = new CopyOnWriteArrayList<>();
  final Map<String, Long> accumulators = new ConcurrentHashMap<>();
  final Semaphore endedTasks = new Semaphore(0);
  private final SparkContext context;

  SparkEvents(Spark spark) throws TimeoutException {
    context = spark.session.sparkContext();
    drain();
    context.addSparkListener(this);
  }

  SparkEvents drain() throws TimeoutException {
    context.listenerBus().waitUntilEmpty(120_000);
    return this;
  }

  @Override
  public void onJobStart(SparkListenerJobStart job) {
    descriptions.add(job.properties().getProperty("spark.job.description", ""));
  }

  @Override
  public void onTaskEnd(SparkListenerTaskEnd task) {
    endedTasks.release();
  }

  @Override
  public void onStageCompleted(SparkListenerStageCompleted stage) {
    tasksOfStages.add(stage.stageInfo().numTasks());
    for (var all = stage.stageInfo().accumulables().valuesIterator(); all.hasNext(); ) {
      AccumulableInfo shown = all.next();
      if (shown.name().isDefined()
          && shown.value().isDefined()
          && shown.value().get() instanceof Long value) {
        accumulators.merge(shown.name().get(), value, Long::sum);
      }
    }
  }

  @Override
  public void close() {
    context.removeSparkListener(this);
  }
}

package dev.dovetail.spark.internal;

import dev.dovetail.format.order.KeySample;
import dev.dovetail.iceberg.internal.rewrite.FileStyle;
import dev.dovetail.iceberg.internal.rewrite.GroupOutcome;
import dev.dovetail.iceberg.internal.rewrite.GroupShuffle;
import java.io.IOException;
import java.util.List;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;

/**
 * The Spark jobs that rewrite one group.
 *
 * @param subject names the group's files in the jobs' descriptions
 */
record GroupJobs(JavaSparkContext context, Jobs jobs, GroupTasks tasks, String subject) {
  GroupOutcome run(Layout layout) throws IOException {
    List<byte[]> packed = layout.slices().stream().map(Packed::pack).toList();
    JavaRDD<byte[]> slices = context.parallelize(packed, packed.size());
    if (layout instanceof Layout.Shuffled shuffled) {
      return shuffle(slices, shuffled);
    }
    // Only what a lambda names is sent to the executors.
    GroupTasks remote = tasks;
    boolean isWhole = layout instanceof Layout.Whole;
    return GroupOutcome.sum(outcomes(slices.map(slice -> remote.rewrite(slice, isWhole))));
  }

  private GroupOutcome shuffle(JavaRDD<byte[]> slices, Layout.Shuffled layout) throws IOException {
    GroupTasks remote = tasks;
    KeySample sample = layout.byRange() ? sample(slices, layout) : null;
    FileStyle style = FileStyle.of(tasks.table().value(), tasks.spec(), layout.files());
    Broadcast<byte[]> routing =
        context.broadcast(
            Packed.pack(new GroupShuffle.Routing(layout.destinations(), sample, style)));
    return GroupShuffle.join(
        outcomes(
            slices
                .flatMapToPair(slice -> remote.scatter(slice, routing.value()))
                // An Integer is its own hash, so each destination is one partition.
                .partitionBy(new HashPartitioner(layout.destinations()))
                .values()
                .mapPartitions(
                    arrivals -> List.of(remote.gather(arrivals, routing.value())).iterator())));
  }

  private KeySample sample(JavaRDD<byte[]> slices, Layout layout) throws IOException {
    GroupTasks remote = tasks;
    long rows = layout.files().stream().mapToLong(task -> task.file().recordCount()).sum();
    List<byte[]> samples =
        jobs.collect(
            slices.map(slice -> remote.sample(slice, rows)),
            "Dovetail: sampling the keys of " + subject);
    return KeySample.union(
        samples.stream().map(bytes -> Packed.unpack(bytes, KeySample.class)).toList());
  }

  private List<GroupOutcome> outcomes(JavaRDD<byte[]> results) throws IOException {
    String verb = tasks.spec().sorting() == null ? "rewriting " : "sorting ";
    return jobs.collect(results, "Dovetail: " + verb + subject).stream()
        .map(bytes -> Packed.unpack(bytes, GroupOutcome.class))
        .toList();
  }
}

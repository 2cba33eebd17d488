package dev.dovetail.iceberg.internal;

import dev.dovetail.engine.WriteOptions;
import java.io.Serializable;
import org.apache.iceberg.Schema;

/**
 * What all groups of a run share. It is fixed by the plan, and can be sent to another JVM.
 *
 * @param schema the schema of the new files
 * @param operationId names the run in its snapshots and in its files' names
 */
public record RewriteSpec(
    Schema schema,
    int outputSpecId,
    WriteOptions options,
    SizeGoal goal,
    String operationId,
    boolean verify)
    implements Serializable {}

package dev.dovetail.engine.folder.internal;

import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.Verifier;
import dev.dovetail.engine.WriteOptions;
import org.jspecify.annotations.Nullable;

/** How the files of folders are rewritten, wherever the outputs go. */
public record FolderJob(
    WriteOptions write, EngineOptions engine, ColumnChanges changes, @Nullable Verifier verifier) {}

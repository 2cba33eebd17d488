package dev.dovetail.engine.internal;

import dev.dovetail.engine.WriteOptions;

/** The files that one kind of input goes to, and how their chunks are made. */
record KindOutput(Input.Kind kind, WriteOptions options, ChunkPlanner planner, OutputFiles files) {
  FileSizes sizes() {
    return FileSizes.of(options, kind);
  }
}

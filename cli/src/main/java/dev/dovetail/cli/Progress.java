package dev.dovetail.cli;

import dev.dovetail.engine.ProgressListener;

/** Shows how far a job is, until it is closed. */
interface Progress extends ProgressListener, AutoCloseable {
  Progress HIDDEN = bytes -> {};

  @Override
  default void close() {}
}

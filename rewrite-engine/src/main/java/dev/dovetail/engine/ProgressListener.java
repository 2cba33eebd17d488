package dev.dovetail.engine;

/** Hears, from any thread, how a job advances. */
@FunctionalInterface
public interface ProgressListener {
  ProgressListener NONE = bytes -> {};

  /** More input has been dealt with. Over a job, the calls add up to the length of its inputs. */
  void advance(long inputBytes);
}

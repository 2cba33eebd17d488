package dev.dovetail.format.order;

import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Runs the parts of one computation side by side. */
public interface Parallelism {
  /** Runs everything on the calling thread. */
  Parallelism NONE =
      new Parallelism() {
        @Override
        public int threads() {
          return 1;
        }

        @Override
        public void run(int parts, IntConsumer part) {
          IntStream.range(0, parts).forEach(part);
        }
      };

  int threads();

  /** Returns when all parts, numbered from 0, have ended. A part must not call this again. */
  void run(int parts, IntConsumer part);
}

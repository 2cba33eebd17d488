/** A peer's own JVM: starting it, sending it jobs, and timing them there with JMH. */
@NullMarked
package dev.dovetail.bench.fork;

import org.jspecify.annotations.NullMarked;

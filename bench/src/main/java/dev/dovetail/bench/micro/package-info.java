/** JMH benchmarks of each tier and of the hot kernels, on one thread. */
@NullMarked
package dev.dovetail.bench.micro;

import org.jspecify.annotations.NullMarked;

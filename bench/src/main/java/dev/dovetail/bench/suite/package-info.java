/** What is measured. A suite names its cells, and says what their results mean. */
@NullMarked
package dev.dovetail.bench.suite;

import org.jspecify.annotations.NullMarked;

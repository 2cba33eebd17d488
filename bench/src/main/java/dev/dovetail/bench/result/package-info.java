/** What a run measured, as {@code results.json} holds it, and the comparison of two runs. */
@NullMarked
package dev.dovetail.bench.result;

import org.jspecify.annotations.NullMarked;

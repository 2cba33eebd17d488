/** Turns results into {@code report.md} and its charts. */
@NullMarked
package dev.dovetail.bench.report;

import org.jspecify.annotations.NullMarked;

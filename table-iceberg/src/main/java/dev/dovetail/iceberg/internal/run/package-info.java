/** Driving a plan: groups are written side by side, committed, and written again on conflict. */
@NullMarked
package dev.dovetail.iceberg.internal.run;

import org.jspecify.annotations.NullMarked;

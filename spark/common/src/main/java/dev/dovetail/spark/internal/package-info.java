/** The procedure's arguments, and the spreading of file groups over executors. */
@NullMarked
package dev.dovetail.spark.internal;

import org.jspecify.annotations.NullMarked;

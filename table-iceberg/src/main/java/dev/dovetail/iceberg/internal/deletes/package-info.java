/** Finding the rows that position deletes, deletion vectors and equality deletes remove. */
@NullMarked
package dev.dovetail.iceberg.internal.deletes;

import org.jspecify.annotations.NullMarked;

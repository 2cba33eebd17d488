/** Checking for conflicts, committing, and finding out whether a commit landed. */
@NullMarked
package dev.dovetail.iceberg.internal.commit;

import org.jspecify.annotations.NullMarked;

/** Compaction in place: the choice of files, the lock, and the journalled swap and its undoing. */
@NullMarked
package dev.dovetail.engine.folder.internal.inplace;

import org.jspecify.annotations.NullMarked;

/** Taking one group of files through the engine, to new files with manifest entries. */
@NullMarked
package dev.dovetail.iceberg.internal.rewrite;

import org.jspecify.annotations.NullMarked;

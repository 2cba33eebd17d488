/** Schemas as users see them, with lists and maps resolved: naming, dropping and merging fields. */
@NullMarked
package dev.dovetail.engine.folder.internal.schema;

import org.jspecify.annotations.NullMarked;

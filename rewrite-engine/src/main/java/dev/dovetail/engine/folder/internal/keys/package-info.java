/** Footer keys: which files they keep apart, and what an output says in their place. */
@NullMarked
package dev.dovetail.engine.folder.internal.keys;

import org.jspecify.annotations.NullMarked;

/** The rowgroup tier: chunks that stay as they are, copied or recompressed page by page. */
@NullMarked
package dev.dovetail.tier.rowgroup;

import org.jspecify.annotations.NullMarked;

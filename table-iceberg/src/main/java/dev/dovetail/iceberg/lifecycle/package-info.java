/** What becomes of data as it ages: columns expire, dropped ones are purged, and the rest cools. */
@NullMarked
package dev.dovetail.iceberg.lifecycle;

import org.jspecify.annotations.NullMarked;

/** Row orders: as users write them, as bound to a schema, and the service that computes them. */
@NullMarked
package dev.dovetail.format.order;

import org.jspecify.annotations.NullMarked;

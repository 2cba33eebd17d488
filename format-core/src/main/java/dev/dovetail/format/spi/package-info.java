/**
 * What a tier implements. A third party adds one with a class and a {@code META-INF/services} line.
 */
@NullMarked
package dev.dovetail.format.spi;

import org.jspecify.annotations.NullMarked;

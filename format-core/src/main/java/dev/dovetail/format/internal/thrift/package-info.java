/**
 * The only package that sees Thrift. Structures are built field by field, so nothing stale
 * survives.
 */
@NullMarked
package dev.dovetail.format.internal.thrift;

import org.jspecify.annotations.NullMarked;

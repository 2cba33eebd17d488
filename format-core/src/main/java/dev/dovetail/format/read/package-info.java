/**
 * Input files, row groups, chunks and pages, and the rules for which of their claims to believe.
 */
@NullMarked
package dev.dovetail.format.read;

import org.jspecify.annotations.NullMarked;

/** Keeps many tables healthy without a person: compaction, and whatever their policies ask for. */
@NullMarked
package dev.dovetail.iceberg.maintenance;

import org.jspecify.annotations.NullMarked;

/** Finds the data files of a job, groups them, and names and publishes its outputs. */
@NullMarked
package dev.dovetail.engine.folder.internal;

import org.jspecify.annotations.NullMarked;

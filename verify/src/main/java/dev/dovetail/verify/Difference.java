package dev.dovetail.verify;

import org.jspecify.annotations.Nullable;

/**
 * One way in which two sets of files differ, and its place as far as that is known.
 *
 * @param description a sentence that includes the place
 * @param row the position in {@code file}, counted from 0
 */
public record Difference(
    String description, @Nullable String file, @Nullable String column, @Nullable Long row) {}

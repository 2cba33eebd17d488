package dev.dovetail.engine;

import dev.dovetail.format.io.SourceFile;

/** An input that was not rewritten, and why. */
public record SkippedFile(SourceFile file, String reason) {}

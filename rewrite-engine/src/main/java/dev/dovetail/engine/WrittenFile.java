package dev.dovetail.engine;

import dev.dovetail.format.io.TargetFile;
import dev.dovetail.format.meta.Footer;

/**
 * A finished output. Its footer's statistics are true, and may hold more than the file shows: the
 * bounds of a chunk with NaN are here, covering its other values.
 */
public record WrittenFile(TargetFile file, long length, Footer footer) {}

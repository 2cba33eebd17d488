package dev.dovetail.engine.inspect;

/**
 * How deep the ranges of a column's values lie on each other within a folder or partition. For each
 * file, that is the most files whose bounds cover one value in its range; these are the means. A
 * sorted column has 1, and a scattered one the number of files or row groups.
 *
 * @param sampled whether there were too many bounds to hold, so that some files stand for all
 */
public record Clustering(double fileDepth, double rowGroupDepth, boolean sampled) {}

package dev.dovetail.engine.internal;

/** How large new row groups come out, for each stored byte of their input. */
final class SizeRatio {
  private final FileSizes sizes;
  private double value = 1;

  SizeRatio(FileSizes sizes) {
    this.sizes = sizes;
  }

  double value() {
    return value;
  }

  void learn(double inputSize, long actualSize) {
    double ratio = (double) actualSize / inputSize;
    // The fixed costs of a stray small row group say little about full ones.
    double weight = Math.min(1, 4.0 * (double) actualSize / (double) sizes.usualRowGroup());
    value = ratio < value ? ratio : value + weight * (ratio - value);
  }
}

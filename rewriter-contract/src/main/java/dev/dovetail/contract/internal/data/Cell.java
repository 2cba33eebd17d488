package dev.dovetail.contract.internal.data;

import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/** One entry of a leaf column. The value is in its plain encoding, without a length prefix. */
public record Cell(int repetition, int definition, @Nullable Binary value) {
  @Override
  public String toString() {
    return "r"
        + repetition
        + "d"
        + definition
        + (value == null ? "" : ":" + PlainValues.hex(value));
  }
}

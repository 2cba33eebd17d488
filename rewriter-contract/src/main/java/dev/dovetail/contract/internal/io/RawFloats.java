package dev.dovetail.contract.internal.io;

import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.values.ValuesWriter;

/**
 * Hands floats to an integer writer as bits, since parquet-java's own writers lose NaN payloads.
 */
final class RawFloats extends ValuesWriter {
  private final ValuesWriter integers;

  RawFloats(ValuesWriter integers) {
    this.integers = integers;
  }

  @Override
  public void writeFloat(float value) {
    integers.writeInteger(Float.floatToRawIntBits(value));
  }

  @Override
  public void writeDouble(double value) {
    integers.writeLong(Double.doubleToRawLongBits(value));
  }

  @Override
  public long getBufferedSize() {
    return integers.getBufferedSize();
  }

  @Override
  public BytesInput getBytes() {
    return integers.getBytes();
  }

  @Override
  public Encoding getEncoding() {
    return integers.getEncoding();
  }

  @Override
  public void reset() {
    integers.reset();
  }

  @Override
  public DictionaryPage toDictPageAndClose() {
    return integers.toDictPageAndClose();
  }

  @Override
  public void resetDictionary() {
    integers.resetDictionary();
  }

  @Override
  public long getAllocatedSize() {
    return integers.getAllocatedSize();
  }

  @Override
  public String memUsageString(String prefix) {
    return integers.memUsageString(prefix);
  }
}

package dev.dovetail.format.internal.thrift;

import dev.dovetail.format.InvalidParquetException;
import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.Bytes;
import java.nio.ByteBuffer;
import shaded.parquet.org.apache.thrift.TBase;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.protocol.TList;
import shaded.parquet.org.apache.thrift.protocol.TProtocolException;

/**
 * Thrift's compact protocol on arrays, with no allocation larger than the bytes at hand justify.
 */
final class Compact extends TCompactProtocol {
  private Compact(ArrayTransport transport) {
    super(transport);
  }

  /** Fills a structure and returns the bytes that it took. */
  static int read(TBase<?, ?> struct, Bytes bytes, String what) throws InvalidParquetException {
    ArrayTransport transport = ArrayTransport.reading(bytes);
    try {
      struct.read(new Compact(transport));
      return transport.getBufferPosition() - bytes.offset();

    } catch (TException | RuntimeException | StackOverflowError e) {
      // Thrift's own message prints the half-read structure, which can run to megabytes.
      throw new InvalidParquetException(what + " is damaged", e);
    }
  }

  static void write(TBase<?, ?> struct, ByteBuilder out) {
    try {
      struct.write(new Compact(ArrayTransport.writing(out)));
    } catch (TException e) {
      throw new IllegalStateException("incomplete " + struct.getClass().getSimpleName(), e);
    }
  }

  @Override
  public TList readListBegin() throws TException {
    TList list = super.readListBegin();
    if (list.size < 0) {
      throw new TProtocolException(TProtocolException.NEGATIVE_SIZE);
    }
    getTransport().checkReadBytesAvailable(list.size);
    return list;
  }

  @Override
  public String readString() throws TException {
    return LosslessText.decode(readBinary());
  }

  @Override
  public void writeString(String text) throws TException {
    writeBinary(ByteBuffer.wrap(LosslessText.encode(text)));
  }
}

package dev.dovetail.format.internal.thrift;

import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.Bytes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import shaded.parquet.org.apache.thrift.TConfiguration;
import shaded.parquet.org.apache.thrift.transport.TTransport;
import shaded.parquet.org.apache.thrift.transport.TTransportException;

/** Lets Thrift read straight from an array, or write into a buffer, with no stream in between. */
final class ArrayTransport extends TTransport {
  private static final Bytes NOTHING = Bytes.of(new byte[0]);

  private final byte[] input;
  private final int end;
  private final @Nullable ByteBuilder output;
  private int position;

  private ArrayTransport(Bytes input, @Nullable ByteBuilder output) {
    this.input = input.array();
    this.position = input.offset();
    this.end = input.end();
    this.output = output;
  }

  static ArrayTransport reading(Bytes input) {
    return new ArrayTransport(input, null);
  }

  static ArrayTransport writing(ByteBuilder output) {
    return new ArrayTransport(NOTHING, output);
  }

  @Override
  public int read(byte[] into, int offset, int length) throws TTransportException {
    checkReadBytesAvailable(length);
    System.arraycopy(input, position, into, offset, length);
    position += length;
    return length;
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    Objects.requireNonNull(output).add(bytes, offset, length);
  }

  @Override
  public void checkReadBytesAvailable(long count) throws TTransportException {
    if (count < 0 || count > end - position) {
      throw new TTransportException(TTransportException.END_OF_FILE, "it ends early");
    }
  }

  @Override
  public byte[] getBuffer() {
    return input;
  }

  @Override
  public int getBufferPosition() {
    return position;
  }

  @Override
  public int getBytesRemainingInBuffer() {
    return end - position;
  }

  @Override
  public void consumeBuffer(int count) {
    position += count;
  }

  @Override
  public TConfiguration getConfiguration() {
    return TConfiguration.DEFAULT;
  }

  @Override
  public boolean isOpen() {
    return true;
  }

  @Override
  public void open() {}

  @Override
  public void close() {}

  @Override
  public void updateKnownMessageSize(long size) {}

  @Override
  public void resetMessageSizeAndConsumedBytes(long size) {}
}

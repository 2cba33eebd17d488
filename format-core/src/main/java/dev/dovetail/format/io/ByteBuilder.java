package dev.dovetail.format.io;

import java.util.Arrays;

/** A grow-only byte buffer whose array the kernels use directly. */
public final class ByteBuilder {
  /** Spare bytes that always follow the reserved ones, so that kernels can move whole words. */
  public static final int SLACK = 64;

  /**
   * Beyond this, a few buffers fill a small heap, so they are given up as soon as they are used.
   */
  public static final int HUGE = 32 << 20;

  private static final int MAX_CAPACITY = Integer.MAX_VALUE - 2 * SLACK;

  private byte[] array = new byte[2 * SLACK];
  private int size;

  public byte[] array() {
    return array;
  }

  public int size() {
    return size;
  }

  /** Sets the size, after writing into reserved space or to drop the end. */
  public void resize(int newSize) {
    size = newSize;
  }

  public ByteBuilder clear() {
    size = 0;
    return this;
  }

  /** Empties this, and lets go of a huge array. Views of that stay valid. */
  public void release() {
    size = 0;
    if (array.length > HUGE) {
      array = new byte[2 * SLACK];
    }
  }

  /** Makes room for {@code count} more bytes, and returns the array that has it. */
  public byte[] reserve(long count) {
    if (size + count > array.length - SLACK) {
      grow(size + count);
    }
    return array;
  }

  private void grow(long needed) {
    if (needed > MAX_CAPACITY) {
      throw new IllegalStateException("one page or footer would need more than 2 GB");
    }
    long capacity = Math.min(MAX_CAPACITY, Math.max(needed, array.length * 3L / 2));
    array = Arrays.copyOf(array, (int) capacity + SLACK);
  }

  public void add(byte[] bytes, int offset, int length) {
    System.arraycopy(bytes, offset, reserve(length), size, length);
    size += length;
  }

  public void add(Bytes bytes) {
    add(bytes.array(), bytes.offset(), bytes.length());
  }

  public void addByte(int value) {
    reserve(1)[size++] = (byte) value;
  }

  public void addInt(int value) {
    LittleEndian.putInt(reserve(4), size, value);
    size += 4;
  }

  /** Adds an unsigned ULEB128 number. */
  public void addVarint(long value) {
    byte[] bytes = reserve(10);
    long rest = value;
    while ((rest & ~0x7FL) != 0) {
      bytes[size++] = (byte) (rest | 0x80);
      rest >>>= 7;
    }
    bytes[size++] = (byte) rest;
  }

  public void addZigZag(long value) {
    addVarint((value << 1) ^ (value >> 63));
  }

  /** Leaves room for the 4-byte length of what follows, and returns where that starts. */
  public int beginLengthPrefix() {
    addInt(0);
    return size;
  }

  public void endLengthPrefix(int start) {
    LittleEndian.putInt(array, start - 4, size - start);
  }

  /** The contents, valid until the next change. */
  public Bytes view() {
    return new Bytes(array, 0, size);
  }
}

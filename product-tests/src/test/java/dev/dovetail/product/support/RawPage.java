package dev.dovetail.product.support;

import dev.dovetail.contract.internal.data.PlainValues;
import dev.dovetail.contract.internal.io.Codecs;
import dev.dovetail.contract.internal.io.FileLayout;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.bitpacking.ByteBitPackingValuesWriter;
import org.apache.parquet.column.values.bitpacking.Packer;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType;

/** A page for a {@link RawFile}. A null among its values is a null at definition level 0. */
public final class RawPage {
  /** Turns a page's values into the bytes that are stored. */
  public interface Storage {
    byte[] store(byte[] uncompressed) throws IOException;
  }

  private final Object[] values;
  private PageType type;
  private Encoding encoding;
  private byte[] encoded;
  private int[] repetitions;
  private Encoding levelEncoding = Encoding.RLE;
  private Storage storage;
  private Consumer<PageHeader> edit = header -> {};

  private RawPage(PageType type, Encoding encoding, Object[] values) {
    this.type = type;
    this.encoding = encoding;
    this.values = values;
    this.repetitions = new int[values.length];
  }

  public static RawPage dictionary(Object... entries) {
    return new RawPage(PageType.DICTIONARY_PAGE, Encoding.PLAIN, entries);
  }

  public static RawPage plain(Object... values) {
    return new RawPage(PageType.DATA_PAGE, Encoding.PLAIN, values);
  }

  public static RawPage ids(int width, Integer... ids) throws IOException {
    byte[] runs =
        rle(width, Arrays.stream(ids).filter(Objects::nonNull).mapToInt(id -> id).toArray());
    return plain((Object[]) ids)
        .encodedAs(Encoding.RLE_DICTIONARY, join(new byte[] {(byte) width}, runs));
  }

  /** Replaces the bytes of the values, which then only say where the nulls are. */
  public RawPage encodedAs(Encoding value, byte... bytes) {
    encoded = bytes;
    return labelled(value);
  }

  public RawPage labelled(Encoding value) {
    encoding = value;
    return this;
  }

  public RawPage v2() {
    type = PageType.DATA_PAGE_V2;
    return this;
  }

  public RawPage repetitions(int... levels) {
    repetitions = levels;
    return this;
  }

  public RawPage bitPackedLevels() {
    levelEncoding = Encoding.BIT_PACKED;
    return this;
  }

  /** Bypasses the chunk's codec. */
  public RawPage storedBy(Storage value) {
    storage = value;
    return this;
  }

  /** Has the last word on the header, which by then is true and has a CRC. */
  public RawPage header(Consumer<PageHeader> value) {
    edit = value;
    return this;
  }

  int rowCount() {
    return (int) Arrays.stream(repetitions).filter(level -> level == 0).count();
  }

  FileLayout.Page build(ColumnDescriptor column, CompressionCodec codec, long offset)
      throws IOException {
    byte[] data = encoded != null ? encoded : plainBytes(column.getPrimitiveType());
    byte[] repeats = levels(column.getMaxRepetitionLevel(), repetitions);
    byte[] defined =
        levels(
            column.getMaxDefinitionLevel(),
            Arrays.stream(values)
                .mapToInt(value -> value == null ? 0 : column.getMaxDefinitionLevel())
                .toArray());
    Storage store = storage != null ? storage : bytes -> Codecs.compress(codec, bytes);
    PageHeader header =
        new PageHeader()
            .setType(type)
            .setUncompressed_page_size(repeats.length + defined.length + data.length);
    byte[] body =
        type == PageType.DATA_PAGE_V2
            ? join(repeats, defined, store.store(data))
            : store.store(join(repeats, defined, data));
    int nulls = (int) Arrays.stream(values).filter(Objects::isNull).count();
    switch (type) {
      case DICTIONARY_PAGE ->
          header.setDictionary_page_header(new DictionaryPageHeader(values.length, encoding));
      case DATA_PAGE_V2 ->
          header.setData_page_header_v2(
              new DataPageHeaderV2(
                  values.length, nulls, rowCount(), encoding, defined.length, repeats.length));
      default ->
          header.setData_page_header(
              new DataPageHeader(values.length, encoding, levelEncoding, levelEncoding));
    }
    CRC32 crc = new CRC32();
    crc.update(body);
    edit.accept(header.setCompressed_page_size(body.length).setCrc((int) crc.getValue()));
    ByteArrayOutputStream serialized = new ByteArrayOutputStream();
    Util.writePageHeader(header, serialized);
    return new FileLayout.Page(offset, serialized.size(), header, body);
  }

  private byte[] plainBytes(PrimitiveType primitive) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (Object value : values) {
      if (value != null) {
        Binary bytes = PlainValues.encode(value);
        if (PlainValues.width(primitive) < 0) {
          BytesUtils.writeIntLittleEndian(out, bytes.length());
        }
        bytes.writeTo(out);
      }
    }
    return out.toByteArray();
  }

  private byte[] levels(int max, int[] levels) throws IOException {
    if (max == 0 || type == PageType.DICTIONARY_PAGE) {
      return new byte[0];
    }
    if (levelEncoding == Encoding.BIT_PACKED) {
      try (ValuesWriter writer = new ByteBitPackingValuesWriter(max, Packer.BIG_ENDIAN)) {
        Arrays.stream(levels).forEach(writer::writeInteger);
        return Codecs.toArray(writer.getBytes());
      }
    }
    byte[] runs = rle(BytesUtils.getWidthFromMaxInt(max), levels);
    return type == PageType.DATA_PAGE_V2 ? runs : join(BytesUtils.intToBytes(runs.length), runs);
  }

  private static byte[] rle(int width, int[] numbers) throws IOException {
    try (var encoder =
        new RunLengthBitPackingHybridEncoder(width, 64, 1 << 20, new HeapByteBufferAllocator())) {
      for (int number : numbers) {
        encoder.writeInt(number);
      }
      return Codecs.toArray(encoder.toBytes());
    }
  }

  public static byte[] join(byte[]... parts) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Arrays.stream(parts).forEach(out::writeBytes);
    return out.toByteArray();
  }
}

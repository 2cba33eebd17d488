package dev.dovetail.contract.internal.io;

import java.util.List;
import org.apache.parquet.bytes.ByteBufferAllocator;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.bytestreamsplit.ByteStreamSplitValuesWriter.FixedLenByteArrayByteStreamSplitValuesWriter;
import org.apache.parquet.column.values.bytestreamsplit.ByteStreamSplitValuesWriter.IntegerByteStreamSplitValuesWriter;
import org.apache.parquet.column.values.bytestreamsplit.ByteStreamSplitValuesWriter.LongByteStreamSplitValuesWriter;
import org.apache.parquet.column.values.deltalengthbytearray.DeltaLengthByteArrayValuesWriter;
import org.apache.parquet.column.values.dictionary.DictionaryValuesWriter.PlainIntegerDictionaryValuesWriter;
import org.apache.parquet.column.values.dictionary.DictionaryValuesWriter.PlainLongDictionaryValuesWriter;
import org.apache.parquet.column.values.factory.DefaultV1ValuesWriterFactory;
import org.apache.parquet.column.values.factory.DefaultV2ValuesWriterFactory;
import org.apache.parquet.column.values.factory.ValuesWriterFactory;
import org.apache.parquet.column.values.fallback.FallbackValuesWriter;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Gives each column the writer of parquet-java for the encoding that was chosen for it. */
final class ChosenEncodings implements ValuesWriterFactory {
  private static final ByteBufferAllocator HEAP = new HeapByteBufferAllocator();
  private static final int SLAB = 64;
  private static final int PAGE = 1 << 20;

  private final List<ColumnDescriptor> columns;
  private final InputFormat format;

  ChosenEncodings(MessageType schema, InputFormat format) {
    this.columns = schema.getColumns();
    this.format = format;
  }

  @Override
  public void initialize(ParquetProperties properties) {}

  @Override
  public ValuesWriter newValuesWriter(ColumnDescriptor column) {
    InputFormat.Values choice =
        format.values().get(columns.indexOf(column) % format.values().size());
    PrimitiveTypeName type = column.getPrimitiveType().getPrimitiveTypeName();
    boolean floating = type == PrimitiveTypeName.FLOAT || type == PrimitiveTypeName.DOUBLE;
    ValuesWriter writer =
        switch (choice) {
          case PLAIN -> standard(column, false, false);
          case DICTIONARY ->
              floating ? floatDictionary(column) : standard(column, format.v2(), true);
          case DELTA -> standard(column, !floating, false);
          case SPLIT ->
              switch (type) {
                case INT32, FLOAT -> new IntegerByteStreamSplitValuesWriter(SLAB, PAGE, HEAP);
                case INT64, DOUBLE -> new LongByteStreamSplitValuesWriter(SLAB, PAGE, HEAP);
                case FIXED_LEN_BYTE_ARRAY ->
                    new FixedLenByteArrayByteStreamSplitValuesWriter(
                        column.getPrimitiveType().getTypeLength(), SLAB, PAGE, HEAP);
                case BINARY -> new DeltaLengthByteArrayValuesWriter(SLAB, PAGE, HEAP);
                case BOOLEAN, INT96 -> standard(column, false, false);
              };
        };
    return floating ? new RawFloats(writer) : writer;
  }

  private ValuesWriter standard(ColumnDescriptor column, boolean v2, boolean dictionary) {
    ValuesWriterFactory factory =
        v2 ? new DefaultV2ValuesWriterFactory() : new DefaultV1ValuesWriterFactory();
    return ParquetProperties.builder()
        .withValuesWriterFactory(factory)
        .withDictionaryEncoding(dictionary)
        .withDictionaryPageSize(format.dictionaryBytes())
        .build()
        .newValuesWriter(column);
  }

  @SuppressWarnings("deprecation") // V1 files use PLAIN_DICTIONARY.
  private ValuesWriter floatDictionary(ColumnDescriptor column) {
    var ids =
        format.v2()
            ? org.apache.parquet.column.Encoding.RLE_DICTIONARY
            : org.apache.parquet.column.Encoding.PLAIN_DICTIONARY;
    var entries = format.v2() ? org.apache.parquet.column.Encoding.PLAIN : ids;
    int limit = format.dictionaryBytes();
    return FallbackValuesWriter.of(
        column.getPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.FLOAT
            ? new PlainIntegerDictionaryValuesWriter(limit, ids, entries, HEAP)
            : new PlainLongDictionaryValuesWriter(limit, ids, entries, HEAP),
        standard(column, false, false));
  }
}

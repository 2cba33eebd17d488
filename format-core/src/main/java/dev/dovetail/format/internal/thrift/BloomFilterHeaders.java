package dev.dovetail.format.internal.thrift;

import dev.dovetail.format.InvalidParquetException;
import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.Bytes;
import org.apache.parquet.format.BloomFilterAlgorithm;
import org.apache.parquet.format.BloomFilterCompression;
import org.apache.parquet.format.BloomFilterHash;
import org.apache.parquet.format.BloomFilterHeader;
import org.apache.parquet.format.SplitBlockAlgorithm;
import org.apache.parquet.format.Uncompressed;
import org.apache.parquet.format.XxHash;

/**
 * The header of the one kind of bloom filter that Parquet defines: split block, XXH64,
 * uncompressed.
 */
public final class BloomFilterHeaders {
  /** More than any header of that kind takes. */
  public static final int MAX_LENGTH = 64;

  /** A header's own length, and that of the bits behind it. */
  public record Parsed(int length, int bitsetBytes) {}

  private BloomFilterHeaders() {}

  public static Parsed read(Bytes bytes) throws InvalidParquetException {
    BloomFilterHeader header = new BloomFilterHeader();
    int length = Compact.read(header, bytes, "a bloom filter");
    if (!header.algorithm.isSetBLOCK()
        || !header.hash.isSetXXHASH()
        || !header.compression.isSetUNCOMPRESSED()) {
      throw new InvalidParquetException("a bloom filter is of an unknown kind");
    }
    return new Parsed(length, header.numBytes);
  }

  public static void write(int bitsetBytes, ByteBuilder out) {
    Compact.write(
        new BloomFilterHeader(
            bitsetBytes,
            BloomFilterAlgorithm.BLOCK(new SplitBlockAlgorithm()),
            BloomFilterHash.XXHASH(new XxHash()),
            BloomFilterCompression.UNCOMPRESSED(new Uncompressed())),
        out);
  }
}

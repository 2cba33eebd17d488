package dev.dovetail.contract.internal.io;

import dev.dovetail.contract.internal.data.Dice;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/**
 * How parquet-java writes a file.
 *
 * @param values the encoding of each column; the list starts over if it is short
 */
public record InputFormat(
    CompressionCodecName codec,
    boolean v2,
    List<Values> values,
    int pageRows,
    int groupRows,
    int dictionaryBytes,
    Set<Extra> extras) {
  /** What Spark writes by default, at a small scale. */
  public static final InputFormat USUAL =
      new InputFormat(
          CompressionCodecName.SNAPPY,
          false,
          List.of(Values.DICTIONARY),
          1000,
          Integer.MAX_VALUE,
          1 << 20,
          Set.of(Extra.STATISTICS, Extra.INDEXES, Extra.CHECKSUMS));

  /** Families of value encodings, which between them cover all of the standard ones. */
  public enum Values {
    PLAIN,
    /** With the page version's fallback once the dictionary is full. */
    DICTIONARY,
    /** DELTA_BINARY_PACKED, DELTA_BYTE_ARRAY or RLE booleans. */
    DELTA,
    /** BYTE_STREAM_SPLIT, or DELTA_LENGTH_BYTE_ARRAY for values of varying length. */
    SPLIT
  }

  /** What a file may hold beside its values. */
  public enum Extra {
    STATISTICS,
    INDEXES,
    CHECKSUMS,
    BLOOM_FILTERS
  }

  public static InputFormat random(
      Dice dice, CompressionCodecName codec, Set<Extra> extras, int columns) {
    List<Values> values =
        Stream.generate(() -> dice.oneIn(2) ? Values.DICTIONARY : dice.oneOf(Values.values()))
            .limit(columns)
            .toList();
    return new InputFormat(
        codec,
        dice.oneIn(2),
        values,
        dice.oneOf(7, 50, 333, 20_000),
        dice.oneOf(130, 500, Integer.MAX_VALUE),
        dice.oneOf(64, 1000, 1 << 20),
        extras);
  }

  public InputFormat withCodec(CompressionCodecName value) {
    return new InputFormat(value, v2, values, pageRows, groupRows, dictionaryBytes, extras);
  }

  public InputFormat withV2(boolean value) {
    return new InputFormat(codec, value, values, pageRows, groupRows, dictionaryBytes, extras);
  }

  public InputFormat withValues(Values... byColumn) {
    return new InputFormat(
        codec, v2, List.of(byColumn), pageRows, groupRows, dictionaryBytes, extras);
  }

  public InputFormat withRows(int perPage, int perGroup) {
    return new InputFormat(codec, v2, values, perPage, perGroup, dictionaryBytes, extras);
  }

  public InputFormat withExtras(Extra... only) {
    return new InputFormat(codec, v2, values, pageRows, groupRows, dictionaryBytes, Set.of(only));
  }
}

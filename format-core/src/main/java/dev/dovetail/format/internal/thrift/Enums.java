package dev.dovetail.format.internal.thrift;

import dev.dovetail.format.meta.Codec;
import dev.dovetail.format.meta.Encoding;
import dev.dovetail.format.meta.PageType;
import dev.dovetail.format.schema.PhysicalType;
import dev.dovetail.format.schema.Repetition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Objects;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;
import shaded.parquet.org.apache.thrift.TEnum;

/** Translates between one of our enums and Thrift's, whose constants have the same names. */
final class Enums<O extends Enum<O>, T extends Enum<T> & TEnum> {
  static final Enums<Encoding, org.apache.parquet.format.Encoding> ENCODING =
      new Enums<>(Encoding.class, org.apache.parquet.format.Encoding.class);
  static final Enums<PageType, org.apache.parquet.format.PageType> PAGE_TYPE =
      new Enums<>(PageType.class, org.apache.parquet.format.PageType.class);
  static final Enums<Codec, CompressionCodec> CODEC =
      new Enums<>(Codec.class, CompressionCodec.class);
  static final Enums<PhysicalType, Type> TYPE = new Enums<>(PhysicalType.class, Type.class);
  static final Enums<Repetition, FieldRepetitionType> REPETITION =
      new Enums<>(Repetition.class, FieldRepetitionType.class);

  private final List<@Nullable O> byNumber = new ArrayList<>(Collections.nCopies(16, null));
  private final EnumMap<O, T> thrifts;

  private Enums(Class<O> ourType, Class<T> thriftType) {
    thrifts = new EnumMap<>(ourType);
    for (T thrift : thriftType.getEnumConstants()) {
      O constant = Enum.valueOf(ourType, thrift.name());
      byNumber.set(thrift.getValue(), constant);
      thrifts.put(constant, thrift);
    }
  }

  /** Null for a number that stands for nothing we know. */
  @Nullable O ofNumber(int number) {
    return number < 0 || number >= byNumber.size() ? null : byNumber.get(number);
  }

  int number(O constant) {
    return write(constant).getValue();
  }

  O read(T thrift) {
    return Objects.requireNonNull(ofNumber(thrift.getValue()));
  }

  T write(O constant) {
    return Objects.requireNonNull(thrifts.get(constant));
  }
}

package dev.dovetail.format.internal.thrift;

import dev.dovetail.format.meta.Codec;
import dev.dovetail.format.meta.Encoding;
import dev.dovetail.format.meta.PageType;
import dev.dovetail.format.schema.PhysicalType;
import dev.dovetail.format.schema.Repetition;
import java.util.EnumMap;
import java.util.Objects;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.Type;

/** Translates between one of our enums and Thrift's, whose constants have the same names. */
final class Enums<O extends Enum<O>, T extends Enum<T>> {
  static final Enums<Encoding, org.apache.parquet.format.Encoding> ENCODING =
      new Enums<>(Encoding.class, org.apache.parquet.format.Encoding.class);
  static final Enums<PageType, org.apache.parquet.format.PageType> PAGE_TYPE =
      new Enums<>(PageType.class, org.apache.parquet.format.PageType.class);
  static final Enums<Codec, CompressionCodec> CODEC =
      new Enums<>(Codec.class, CompressionCodec.class);
  static final Enums<PhysicalType, Type> TYPE = new Enums<>(PhysicalType.class, Type.class);
  static final Enums<Repetition, FieldRepetitionType> REPETITION =
      new Enums<>(Repetition.class, FieldRepetitionType.class);

  private final EnumMap<T, O> ours;
  private final EnumMap<O, T> thrifts;

  private Enums(Class<O> ourType, Class<T> thriftType) {
    ours = new EnumMap<>(thriftType);
    thrifts = new EnumMap<>(ourType);
    for (T thrift : thriftType.getEnumConstants()) {
      O constant = Enum.valueOf(ourType, thrift.name());
      ours.put(thrift, constant);
      thrifts.put(constant, thrift);
    }
  }

  O read(T thrift) {
    return Objects.requireNonNull(ours.get(thrift));
  }

  T write(O constant) {
    return Objects.requireNonNull(thrifts.get(constant));
  }
}

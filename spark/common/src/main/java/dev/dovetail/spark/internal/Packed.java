package dev.dovetail.spark.internal;

import java.nio.ByteBuffer;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.serializer.JavaSerializer;
import org.apache.spark.serializer.SerializerInstance;
import scala.reflect.ClassTag;

/** Values as bytes. Spark may be set to send data with Kryo, which cannot rebuild a record. */
final class Packed {
  private static final JavaSerializer JAVA = new JavaSerializer(new SparkConf(false));

  private Packed() {}

  static byte[] pack(Object value) {
    ByteBuffer buffer = JAVA.newInstance().serialize(value, ClassTag.Any());
    byte[] bytes = new byte[buffer.remaining()];
    buffer.get(bytes);
    return bytes;
  }

  /** Finds classes through the thread's context loader, which has the jars that a job added. */
  static <T> T unpack(byte[] bytes, Class<T> type) {
    SerializerInstance java = JAVA.newInstance();
    return type.cast(java.deserialize(ByteBuffer.wrap(bytes), ClassTag.Any()));
  }

  static <T> List<T> unpackList(byte[] bytes, Class<T> type) {
    List<?> list = unpack(bytes, List.class);
    return list.stream().map(type::cast).toList();
  }
}

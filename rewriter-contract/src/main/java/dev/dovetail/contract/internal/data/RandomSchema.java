package dev.dovetail.contract.internal.data;

import java.util.List;
import org.apache.parquet.schema.MessageType;

/** Makes schemas of every physical type, the logical types, and lists, maps and structs of them. */
public final class RandomSchema {
  /** The declaration of each kind of leaf, with a place for its name. */
  public static final List<String> LEAVES =
      List.of(
          "boolean %s",
          "int32 %s",
          "int64 %s",
          "int96 %s",
          "float %s",
          "double %s",
          "binary %s",
          "fixed_len_byte_array(1) %s",
          "fixed_len_byte_array(5) %s",
          "fixed_len_byte_array(70) %s",
          "binary %s (STRING)",
          "binary %s (ENUM)",
          "binary %s (JSON)",
          "int32 %s (INTEGER(8,true))",
          "int32 %s (INTEGER(16,false))",
          "int32 %s (INTEGER(32,false))",
          "int64 %s (INTEGER(64,false))",
          "int32 %s (DATE)",
          "int32 %s (TIME(MILLIS,true))",
          "int64 %s (TIME(MICROS,false))",
          "int64 %s (TIMESTAMP(MILLIS,true))",
          "int64 %s (TIMESTAMP(MICROS,false))",
          "int64 %s (TIMESTAMP(NANOS,false))",
          "int32 %s (DECIMAL(9,2))",
          "int64 %s (DECIMAL(18,4))",
          "binary %s (DECIMAL(30,3))",
          "fixed_len_byte_array(9) %s (DECIMAL(20,0))",
          "fixed_len_byte_array(16) %s (DECIMAL(38,10))",
          "fixed_len_byte_array(2) %s (FLOAT16)",
          "fixed_len_byte_array(16) %s (UUID)",
          "fixed_len_byte_array(12) %s (INTERVAL)");

  private static final List<String> COMMON_LEAVES =
      List.of("int32 %s", "int64 %s", "float %s", "double %s", "binary %s (STRING)", "boolean %s");
  private static final int DEEPEST = 3;

  private final Dice dice;
  private int names;

  private RandomSchema(Dice dice) {
    this.dice = dice;
  }

  public static MessageType next(Dice dice) {
    return Table.parseSchema(new RandomSchema(dice).fields(2 + dice.below(5), 0));
  }

  private String fields(int count, int depth) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < count; i++) {
      text.append(field(dice.oneIn(10) ? "repeated" : nullability(), "f" + names++, depth));
    }
    return text.toString();
  }

  private String nullability() {
    return dice.oneIn(3) ? "required" : "optional";
  }

  private String field(String repetition, String name, int depth) {
    if (depth == DEEPEST || !dice.oneIn(3)) {
      return repetition
          + " "
          + dice.from(dice.oneIn(4) ? COMMON_LEAVES : LEAVES).formatted(name)
          + ";";
    }
    String group = repetition + " group " + name;
    if (repetition.equals("repeated") || dice.oneIn(3)) {
      return group + " {" + fields(1 + dice.below(3), depth + 1) + "}";
    }
    if (dice.oneIn(3)) {
      String key = dice.oneOf("required int32 key;", "required binary key (STRING);");
      return group
          + " (MAP) { repeated group key_value {"
          + key
          + field(nullability(), "value", depth + 1)
          + "}}";
    }
    return group
        + " (LIST) { repeated group list {"
        + field(nullability(), "element", depth + 1)
        + "}}";
  }
}

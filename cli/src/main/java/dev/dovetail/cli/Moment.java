package dev.dovetail.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.dovetail.engine.Ages;
import dev.dovetail.engine.filter.Literal;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** A time as people write it: an age, such as {@code 7d}, or a date or timestamp. */
class Moment implements ITypeConverter<Instant> {
  /** The time before which values are destroyed. */
  static final class OfExpiry extends Moment {
    @Override
    Duration age(String text) {
      return Ages.parseLifetime(text);
    }
  }

  Duration age(String text) {
    return Ages.parse(text);
  }

  @Override
  public Instant convert(String text) {
    try {
      return text.strip().matches("\\d+[-/].*")
          ? new Literal(Literal.Kind.STRING, text).asInstant(true)
          : Instant.now().minus(age(text));
    } catch (IllegalArgumentException e) {
      throw new TypeConversionException(e.getMessage());
    }
  }

  static String format(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS).toString();
  }

  static void write(JsonGenerator json, String name, @Nullable Instant time) throws IOException {
    json.writeStringField(name, time == null ? null : time.toString());
  }
}

package dev.dovetail.cli;

import dev.dovetail.engine.Ages;
import java.time.Duration;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** A length of time, such as {@code 15m} or {@code 3d}. */
final class Age implements ITypeConverter<Duration> {
  @Override
  public Duration convert(String text) {
    try {
      return Ages.parse(text);
    } catch (IllegalArgumentException e) {
      throw new TypeConversionException(e.getMessage());
    }
  }
}

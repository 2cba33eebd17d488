package dev.dovetail.cli;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Counts as people write them: 2500000, 2_500_000, 2,500,000 or 2.5M. */
final class RowCount implements ITypeConverter<Long> {
  private static final Pattern COUNT = Pattern.compile("(\\d+(?:[_,]\\d{3})*(?:\\.\\d+)?)([KM]?)");

  @Override
  public Long convert(String text) {
    Matcher count = COUNT.matcher(text.strip().toUpperCase(Locale.ROOT));
    String wrong = "'" + text + "' is not a count; write a whole number, or one like 500K or 10M";
    if (!count.matches()) {
      throw new TypeConversionException(wrong);
    }
    int zeros = 3 * List.of("", "K", "M").indexOf(count.group(2));
    try {
      return new BigDecimal(count.group(1).replaceAll("[_,]", ""))
          .movePointRight(zeros)
          .longValueExact();
    } catch (ArithmeticException e) {
      throw new TypeConversionException(wrong);
    }
  }
}

package dev.dovetail.cli;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Sizes as people write them. As in Spark and Hadoop, MB and MiB are both 1,048,576 bytes. */
final class ByteSize implements ITypeConverter<Long> {
  private static final String PREFIXES = "KMGTP";
  private static final Pattern SIZE =
      Pattern.compile("(\\d[\\d_]*(?:\\.\\d+)?|\\.\\d+)\\s*(?:([" + PREFIXES + "])I?)?B?");

  @Override
  public Long convert(String text) {
    Matcher size = SIZE.matcher(text.strip().toUpperCase(Locale.ROOT));
    if (!size.matches() || (size.group(2) == null && size.group(1).contains("."))) {
      throw new TypeConversionException(
          "'" + text + "' is not a size; write whole bytes, or a size like 128MB or 1.5GiB");
    }
    int power = size.group(2) == null ? 0 : PREFIXES.indexOf(size.group(2)) + 1;
    BigDecimal bytes =
        new BigDecimal(size.group(1).replace("_", ""))
            .multiply(BigDecimal.valueOf(1L << (10 * power)));
    if (bytes.compareTo(BigDecimal.valueOf(1L << 60)) > 0) {
      throw new TypeConversionException("'" + text + "' is too large; the most is 1024PiB");
    }
    return bytes.longValue();
  }

  static String format(long bytes) {
    if (bytes < 1024) {
      return bytes + " B";
    }
    int power = Math.min(PREFIXES.length(), (63 - Long.numberOfLeadingZeros(bytes)) / 10);
    return String.format(
        Locale.ROOT,
        "%.1f %ciB",
        bytes / (double) (1L << (10 * power)),
        PREFIXES.charAt(power - 1));
  }

  /** How to ask the launcher for a heap of at least this size. */
  static String heapOption(long bytes) {
    return "JAVA_OPTS=-Xmx" + (((bytes - 1) >> 30) + 1) + "g";
  }
}

package dev.dovetail.engine;

import dev.dovetail.format.meta.Footer;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.Schema;
import dev.dovetail.format.write.ColumnOptions;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The schema and footer keys of output files. Inputs share outputs only if their shapes are equal.
 */
public interface OutputShape {
  Schema schema();

  default ColumnOptions options(Column column) {
    return ColumnOptions.DEFAULT;
  }

  /** Starts on the footer keys of one output file. */
  FooterKeys newFooterKeys();

  /** Works out an output's footer keys from those of the inputs that gave it rows. */
  interface FooterKeys {
    /** Called once for each such input, in order. The output may hold only some of its rows. */
    void add(Footer input);

    /**
     * Says, before any input is added, that rows leave their order. All inputs of the shape are
     * then added, and {@link #finish} is called for each output.
     */
    default void reorder() {}

    Map<String, @Nullable String> finish(long rowCount);
  }
}

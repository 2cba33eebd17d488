package dev.dovetail.engine.internal;

import dev.dovetail.engine.OutputShape;
import dev.dovetail.format.meta.Footer;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.Schema;
import dev.dovetail.format.write.ColumnOptions;
import dev.dovetail.format.write.ColumnOptions.DictionaryUse;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The columns of an output, for a temporary file: without footer keys and bloom filters. */
record SpillShape(OutputShape output) implements OutputShape, OutputShape.FooterKeys {
  @Override
  public Schema schema() {
    return output.schema();
  }

  /** Ids would save numbers little, and take time to find. */
  @Override
  public ColumnOptions options(Column column) {
    DictionaryUse use =
        output.options(column).dictionary() == DictionaryUse.KEEP
            ? DictionaryUse.KEEP
            : column.width() == 0 ? DictionaryUse.WHERE_IT_PAYS : DictionaryUse.NEVER;
    return new ColumnOptions(use, null, false);
  }

  @Override
  public FooterKeys newFooterKeys() {
    return this;
  }

  @Override
  public void add(Footer input) {}

  @Override
  public Map<String, @Nullable String> finish(long rowCount) {
    return Map.of();
  }
}

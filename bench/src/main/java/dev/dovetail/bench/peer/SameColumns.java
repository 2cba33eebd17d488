package dev.dovetail.bench.peer;

import dev.dovetail.engine.Admission;
import dev.dovetail.engine.InputPolicy;
import dev.dovetail.engine.OutputShape;
import dev.dovetail.format.meta.Footer;
import dev.dovetail.format.read.ParquetFile;
import dev.dovetail.format.schema.Schema;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Admits every input as it is, for benchmarks that call the engine on storage of their own. */
public final class SameColumns implements InputPolicy {
  @Override
  public Admission admit(ParquetFile file) {
    return Admission.Rewrite.sameColumns(new Shape(file.footer().schema()), Set.of());
  }

  private record Shape(Schema schema) implements OutputShape {
    @Override
    public FooterKeys newFooterKeys() {
      Map<String, @Nullable String> keys = new LinkedHashMap<>();
      return new FooterKeys() {
        @Override
        public void add(Footer input) {
          keys.putAll(input.keyValues());
        }

        @Override
        public Map<String, @Nullable String> finish(long rowCount) {
          return keys;
        }
      };
    }
  }
}

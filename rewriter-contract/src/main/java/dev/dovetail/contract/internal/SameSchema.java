package dev.dovetail.contract.internal;

import dev.dovetail.engine.Admission;
import dev.dovetail.engine.FileGroup;
import dev.dovetail.engine.GroupResult;
import dev.dovetail.engine.OutputShape;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.format.io.LocalSourceFile;
import dev.dovetail.format.io.LocalTargetFile;
import dev.dovetail.format.io.SourceFile;
import dev.dovetail.format.meta.Footer;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.Schema;
import dev.dovetail.format.write.ColumnOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The shape that keeps an input's schema and drops its footer keys. */
public record SameSchema(Schema schema, ColumnOptions columnOptions) implements OutputShape {
  public static List<SourceFile> sources(List<Path> files) throws IOException {
    List<SourceFile> sources = new ArrayList<>();
    for (Path file : files) {
      sources.add(LocalSourceFile.of(file));
    }
    return sources;
  }

  /** A group whose outputs are created in a folder. */
  public static FileGroup group(
      List<SourceFile> inputs, WriteOptions options, ColumnOptions columnOptions, Path folder) {
    return new FileGroup(
        inputs,
        options,
        file ->
            Admission.Rewrite.sameColumns(
                new SameSchema(file.footer().schema(), columnOptions), Set.of()),
        number -> new LocalTargetFile(folder.resolve("out-" + number + ".parquet")));
  }

  public static List<Path> outputs(GroupResult result) {
    return result.written().stream().map(file -> ((LocalTargetFile) file.file()).path()).toList();
  }

  @Override
  public ColumnOptions options(Column column) {
    return columnOptions;
  }

  @Override
  public FooterKeys newFooterKeys() {
    return new FooterKeys() {
      @Override
      public void add(Footer input) {}

      @Override
      public Map<String, @Nullable String> finish(long rowCount) {
        return Map.of();
      }
    };
  }
}

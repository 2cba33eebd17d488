package dev.dovetail.engine.internal;

import dev.dovetail.engine.Admission;
import dev.dovetail.engine.OutputShape;
import dev.dovetail.format.io.SourceFile;
import dev.dovetail.format.read.ParquetFile;
import java.io.IOException;
import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/** An input of a sort, which reads it several times. Only some keep their footers in between. */
final class SortInput {
  final SourceFile file;
  private final Admission.Rewrite admission;
  private final @Nullable Input kept;
  private WeakReference<Input> inUse;

  SortInput(Input input, OutputShape shape, boolean keep) {
    Admission.Rewrite own = input.admission;
    this.file = input.file.file();
    // Equal shapes need not all be held.
    this.admission =
        new Admission.Rewrite(shape, own.columns(), own.nanFreeColumns(), own.deleted());
    this.kept = keep ? input : null;
    this.inUse = new WeakReference<>(input);
  }

  synchronized Input open() throws IOException {
    Input input = kept != null ? kept : inUse.get();
    if (input == null) {
      input = new Input(ParquetFile.open(file), admission);
      inUse = new WeakReference<>(input);
    }
    return input;
  }
}

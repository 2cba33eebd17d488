package dev.dovetail.verify.internal;

import dev.dovetail.format.io.SourceFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the footers say of one side's files in one folder.
 *
 * @param files those that parquet-java can open
 * @param layouts those of files with rows, each with the first file that has it
 */
record Side(
    List<SourceFile> files,
    long rows,
    Map<Layout, String> layouts,
    Map<SourceFile, IOException> unreadable) {
  private record Survey(@Nullable Layout layout, long rows, @Nullable IOException failure) {}

  static Side of(List<? extends SourceFile> all, StoredFile.Layouts known, Workers workers)
      throws IOException {
    List<Survey> surveys =
        workers.run(all.stream().<Callable<Survey>>map(file -> () -> survey(file, known)).toList());
    List<SourceFile> files = new ArrayList<>();
    Map<Layout, String> layouts = new LinkedHashMap<>();
    Map<SourceFile, IOException> unreadable = new LinkedHashMap<>();
    for (int i = 0; i < all.size(); i++) {
      Survey survey = surveys.get(i);
      if (survey.failure() != null) {
        unreadable.put(all.get(i), survey.failure());
      } else {
        files.add(all.get(i));
      }
      if (survey.rows() > 0) {
        layouts.putIfAbsent(survey.layout(), all.get(i).name());
      }
    }
    return new Side(files, surveys.stream().mapToLong(Survey::rows).sum(), layouts, unreadable);
  }

  private static Survey survey(SourceFile source, StoredFile.Layouts known) throws IOException {
    try {
      StoredFile file = new StoredFile(source, known);
      return new Survey(
          file.layout(), file.rowGroups().stream().mapToLong(StoredRowGroup::rows).sum(), null);
    } catch (UnreadableFileException e) {
      return new Survey(null, 0, e);
    }
  }

  Stream<Leaf> leaves() {
    return layouts.keySet().stream().flatMap(layout -> layout.leaves().stream());
  }
}

package dev.dovetail.engine.internal;

import dev.dovetail.engine.FileGroup;
import dev.dovetail.engine.OutputShape;
import dev.dovetail.engine.Reordering;
import dev.dovetail.engine.WrittenFile;
import dev.dovetail.format.io.ByteSink;
import dev.dovetail.format.io.TargetFile;
import dev.dovetail.format.meta.Compression;
import dev.dovetail.format.meta.Footer;
import dev.dovetail.format.meta.RowGroup;
import dev.dovetail.format.order.BoundOrder;
import dev.dovetail.format.order.RowOrder;
import dev.dovetail.format.read.WriterTrust;
import dev.dovetail.format.write.FileAssembler;
import dev.dovetail.format.write.FinishedChunk;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The output files of one group: begun when a row group needs one, and ended by their size. */
public final class OutputFiles {
  /** Trino refuses footers over 15 MB. */
  private static final long FOOTER_BUDGET = 8 << 20;

  private final FileGroup group;

  private final Compression compression;
  private final List<TargetFile> begun = new ArrayList<>();
  private List<WrittenFile> finished = new ArrayList<>();
  private @Nullable OpenFile open;
  private @Nullable Reordered reordered;
  private int bucket;

  /** What the files of a kind share, if any of its inputs may have given them rows. */
  private record Reordered(OutputShape.FooterKeys keys, BoundOrder order) {}

  private final class OpenFile {
    final TargetFile file;
    final Input.Kind kind;
    final OutputShape.FooterKeys keys;
    final ByteSink sink;
    @Nullable FileAssembler assembler;
    @Nullable Input lastInput;
    long size;
    long footerSize;
    long rows;

    OpenFile(Input.Kind kind) throws IOException {
      this.kind = kind;
      this.keys = reordered == null ? kind.shape().newFooterKeys() : reordered.keys;
      Reordering.Split split = group.reordering() == null ? null : group.reordering().split();
      this.file =
          split == null
              ? group.outputs().apply(begun.size())
              : split.files().get(bucket, begun.size());
      this.sink = file.create();
      // Only now is the file ours to delete.
      begun.add(file);
    }

    FileAssembler assembler() throws IOException {
      if (assembler == null) {
        assembler = new FileAssembler(sink, kind.shape().schema());
      }
      return assembler;
    }

    void addInput(Input input) {
      if (input != lastInput && reordered == null) {
        keys.add(input.file.footer());
        lastInput = input;
      }
    }
  }

  OutputFiles(FileGroup group, Compression compression) {
    this.group = group;

    this.compression = compression;
  }

  /** The expected final size of the open file, or 0. */
  long openSize() {
    return open == null ? 0 : open.size;
  }

  boolean isEmpty() {
    return begun.isEmpty();
  }

  /** Until the kind ends, rows come in this order, and these keys have seen all inputs. */
  void startReordered(OutputShape.FooterKeys keys, BoundOrder order) {
    reordered = new Reordered(keys, order);
  }

  /** Ends the open file if it is another bucket's. */
  void startBucket(int next) throws IOException {
    if (next != bucket) {
      finishFile();
      bucket = next;
    }
  }

  void place(Input.Kind kind, RowGroupCut cut, List<FinishedChunk> chunks, boolean isLast)
      throws IOException {
    long size = 0;
    long footerSize = 0;
    for (FinishedChunk chunk : chunks) {
      size += chunk.fileSize();
      footerSize += chunk.footerSize();
    }
    FileSizes sizes = FileSizes.of(group.options(), kind);
    if (open != null
        && (sizes.endsBefore(open.size, size, isLast)
            || open.footerSize + footerSize > FOOTER_BUDGET)) {
      finishFile();
    }
    OpenFile file = open == null ? new OpenFile(kind) : open;
    open = file;
    cut.slices().forEach(slice -> file.addInput(slice.input()));
    try {
      file.assembler().addRowGroup(chunks, cut.rowCount(), sortingColumns(cut, chunks));
    } catch (IOException e) {
      throw cannotWrite(file, e);
    }
    file.size += size;
    file.footerSize += footerSize;
    file.rows += cut.rowCount();
    if (cut.endsFile() && sizes.mayEnd(file.size)) {
      finishFile();
    }
  }

  private List<RowGroup.SortingColumn> sortingColumns(RowGroupCut cut, List<FinishedChunk> chunks) {
    return reordered == null
        ? cut.sortingColumns()
        : reordered.order.sortingColumns(
            column -> chunks.get(column.index()).statistics().nanCount() == 0);
  }

  /** Begins a file that will hold a schema and no rows. */
  void beginEmpty(Input input) throws IOException {
    open = new OpenFile(input.kind);
    open.addInput(input);
  }

  /** Ends the open file, and returns those finished since the last call. */
  List<WrittenFile> finishKind() throws IOException {
    finishFile();
    reordered = null;
    List<WrittenFile> files = finished;
    finished = new ArrayList<>();
    return files;
  }

  private void finishFile() throws IOException {
    OpenFile file = open;
    if (file == null) {
      return;
    }
    Map<String, @Nullable String> keys = new LinkedHashMap<>(file.keys.finish(file.rows));
    keys.remove(Compression.FOOTER_KEY);
    if (compression.marker() != null) {
      keys.put(Compression.FOOTER_KEY, compression.marker());
    }
    try {
      Footer footer =
          file.assembler().finish(keys, WriterTrust.createdBy(file.kind.parquetMrPrefix()));
      RowOrder order = group.reordering() == null ? null : group.reordering().order();
      finished.add(new WrittenFile(file.file, file.assembler().position(), footer, order, bucket));
    } catch (IOException e) {
      throw cannotWrite(file, e);
    }
    open = null;
  }

  private static IOException cannotWrite(OpenFile file, IOException cause) {
    return Thread.currentThread().isInterrupted()
        ? Tasks.interrupted()
        : new IOException("cannot write " + file.file.name() + ": " + cause.getMessage(), cause);
  }

  /** Removes every file of the group. */
  void discardAfter(Throwable failure) {
    try {
      if (open != null) {
        open.sink.close();
      }
    } catch (IOException | RuntimeException e) {
      failure.addSuppressed(e);
    }
    deleteAfter(failure, begun);
  }

  /**
   * Deletes what it can, even on an interrupted thread, without hiding the failure that led here.
   */
  public static void deleteAfter(Throwable failure, Collection<TargetFile> files) {
    boolean interrupted = Thread.interrupted();
    for (TargetFile file : files) {
      try {
        file.delete();
      } catch (IOException | RuntimeException e) {
        failure.addSuppressed(e);
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}

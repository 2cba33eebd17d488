package dev.dovetail.engine.folder.internal.inplace;

import dev.dovetail.engine.Admission;
import dev.dovetail.engine.InputPolicy;
import dev.dovetail.engine.OutputShape;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.engine.folder.internal.FileNames;
import dev.dovetail.engine.folder.internal.FolderJob;
import dev.dovetail.engine.folder.internal.schema.Node;
import dev.dovetail.format.InvalidParquetException;
import dev.dovetail.format.UnsupportedParquetException;
import dev.dovetail.format.io.Store;
import dev.dovetail.format.io.StoreEntry;
import dev.dovetail.format.meta.ChunkMetadata;
import dev.dovetail.format.meta.Compression;
import dev.dovetail.format.meta.Footer;
import dev.dovetail.format.meta.RowGroup;
import dev.dovetail.format.read.ParquetFile;
import dev.dovetail.format.schema.Column;
import dev.dovetail.format.schema.PhysicalType;
import java.io.IOException;

/** Reads from one file's footer whether it may be replaced, and whether it needs to be. */
record Survey(FolderJob job, InPlaceMark mark, boolean hiveBuckets) {
  /** The window around the target size in which Iceberg, too, leaves a file alone. */
  private static final double SMALL = 0.75;

  private static final double OVERSIZED = 1.8;
  private static final String ICEBERG_KEY = "iceberg.schema";

  /** What was learnt of a file. */
  sealed interface Finding {}

  record LeftAlone(String reason) implements Finding {}

  /** The mark is empty unless a run with the same settings wrote the file. */
  record Candidate(Kin kin, boolean small, boolean needsWork, String mark) implements Finding {}

  /**
   * What files must share to be merged.
   *
   * @param extension one that readers may be leaving out, as in {@code a.parquet.bak}; else empty
   */
  record Kin(
      OutputShape shape,
      boolean int96ByParquetMr,
      String sparkBucket,
      String hiveBucket,
      String extension,
      Store.Access access) {}

  Finding of(StoreEntry file, InputPolicy policy) throws IOException {
    try {
      return of(file, ParquetFile.open(file), policy);
    } catch (UnsupportedParquetException e) {
      return cannotRewrite(file, e.reason());
    } catch (InvalidParquetException e) {
      return new LeftAlone(
          FileNames.promisesData(file.fileName())
              ? String.valueOf(e.getMessage()).replace(file.name() + ": ", "")
              : "not a Parquet file");
    } catch (IOException e) {
      if (file.equals(file.location().status())) {
        throw e;
      }
      return new LeftAlone(Selection.BEING_WRITTEN);
    }
  }

  private Finding of(StoreEntry file, ParquetFile parquet, InputPolicy policy) throws IOException {
    Footer footer = parquet.footer();
    if (footer.keyValues().containsKey(ICEBERG_KEY)) {
      return cannotRewrite(
          file, "Iceberg wrote it, so a table may name it; use --table, or -o for a copy");
    }
    Admission admission = policy.admit(parquet);
    if (admission instanceof Admission.Skip skip) {
      return cannotRewrite(file, skip.reason());
    }
    OutputShape shape = ((Admission.Rewrite) admission).shape();
    String name = file.fileName();
    Kin kin =
        new Kin(
            shape,
            parquet.trust().hasParquetMrPrefix()
                && shape.schema().columns().stream()
                    .anyMatch(column -> column.type() == PhysicalType.INT96),
            FileNames.bucketSuffix(name),
            hiveBuckets ? InPlaceNames.hiveBucket(name) : "",
            FileNames.promisesData(name) ? "" : InPlaceNames.extension(name),
            ((Store.Owners) file.location().store()).access(file.location()));
    String marked = mark.on(footer);
    double size = (double) file.length() / (double) job.write().targetFileSize();
    boolean needsWork =
        changesSchema(footer, shape)
            || (marked.isEmpty()
                && (job.rewritesEveryFile()
                    || (size > OVERSIZED && kin.hiveBucket().isEmpty())
                    || hasSmallRowGroups(footer)
                    || lacksCodecOrFilter(footer, shape)));
    return new Candidate(kin, size < SMALL, needsWork, marked);
  }

  private Finding cannotRewrite(StoreEntry file, String reason) throws IOException {
    if (!job.changes().drops().isEmpty()) {
      throw new IOException(
          file.name()
              + " cannot be rewritten ("
              + reason
              + "), and would keep the dropped columns. Move it out of the folder.");
    }
    return new LeftAlone(reason);
  }

  private boolean changesSchema(Footer footer, OutputShape shape) {
    return (job.changes().mergeSchemas() || !job.changes().drops().isEmpty())
        && !Node.of(footer.schema()).sameAs(Node.of(shape.schema()));
  }

  private boolean hasSmallRowGroups(Footer footer) {
    WriteOptions write = job.write();
    long small = Math.min(write.copyRowGroupsOver(), write.rowGroupSize() / 4);
    return footer.rowGroups().stream().filter(group -> group.storedSize() < small).count() > 1;
  }

  /** The file has the shape's columns. */
  private boolean lacksCodecOrFilter(Footer footer, OutputShape shape) {
    Compression compression = job.write().compression();
    for (RowGroup group : footer.rowGroups()) {
      for (Column column : shape.schema().columns()) {
        ChunkMetadata chunk = group.chunks().get(column.index());
        if ((compression != null && !compression.isMetBy(chunk.codec(), footer))
            || (shape.options(column).bloomFilter() != null
                && chunk.location().bloomFilter() == null)) {
          return true;
        }
      }
    }
    return false;
  }
}

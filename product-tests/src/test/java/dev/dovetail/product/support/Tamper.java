package dev.dovetail.product.support;

import dev.dovetail.contract.internal.io.FileLayout;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.Util;

/** Changes a written file. A changed part is appended, and the footer is pointed at it. */
public final class Tamper {
  /** The changes to make. */
  public interface Edit {
    void apply(Tamper file) throws IOException;
  }

  private final FileLayout layout;
  private final ByteArrayOutputStream body;

  private Tamper(FileLayout layout) {
    this.layout = layout;
    this.body = layout.body();
  }

  public static void with(Path file, Edit edit) throws IOException {
    Tamper tamper = new Tamper(FileLayout.of(file));
    edit.apply(tamper);
    Files.write(file, FileLayout.assemble(tamper.body, tamper.footer()));
  }

  public FileLayout layout() {
    return layout;
  }

  public FileMetaData footer() {
    return layout.footer();
  }

  /** The first chunk of the first row group. */
  public ColumnChunk chunk() {
    return layout.chunks(0).get(0);
  }

  public void editColumnIndex(ColumnChunk chunk, Consumer<ColumnIndex> edit) throws IOException {
    ColumnIndex index = layout.columnIndex(chunk);
    edit.accept(index);
    setColumnIndex(chunk, index);
  }

  public void setColumnIndex(ColumnChunk chunk, ColumnIndex index) throws IOException {
    int start = body.size();
    Util.writeColumnIndex(index, body);
    chunk.setColumn_index_offset(start).setColumn_index_length(body.size() - start);
  }

  public void editOffsetIndex(ColumnChunk chunk, Consumer<OffsetIndex> edit) throws IOException {
    OffsetIndex index = layout.offsetIndex(chunk);
    edit.accept(index);
    append(index, chunk, body);
  }

  static void append(OffsetIndex index, ColumnChunk chunk, ByteArrayOutputStream out)
      throws IOException {
    int start = out.size();
    Util.writeOffsetIndex(index, out);
    chunk.setOffset_index_offset(start).setOffset_index_length(out.size() - start);
  }

  public void setBloomFilter(ColumnChunk chunk, byte[] withHeader) {
    chunk.meta_data.setBloom_filter_offset(body.size()).setBloom_filter_length(withHeader.length);
    body.writeBytes(withHeader);
  }

  /** Replaces a chunk's pages, keeping its offsets and stored size true, and drops its indexes. */
  public void setPages(ColumnChunk chunk, List<FileLayout.Page> pages) throws IOException {
    ColumnMetaData meta = chunk.meta_data;
    int start = body.size();
    meta.setData_page_offset(start);
    for (int i = 0; i < pages.size(); i++) {
      Util.writePageHeader(pages.get(i).header(), body);
      body.write(pages.get(i).body());
      if (i == 0 && meta.isSetDictionary_page_offset()) {
        meta.setDictionary_page_offset(start).setData_page_offset(body.size());
      }
    }
    meta.setTotal_compressed_size((long) body.size() - start);
    FileLayout.removeIndexes(chunk);
  }
}

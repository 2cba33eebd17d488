package dev.dovetail.verify.internal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CancellationException;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** A chunk's pages, without two oddities of other writers that parquet-java stumbles over. */
record ChunkPages(PageReader pages, CompressionCodecName codec) implements PageReader {
  @Override
  public DictionaryPage readDictionaryPage() {
    return pages.readDictionaryPage();
  }

  @Override
  public long getTotalValueCount() {
    return pages.getTotalValueCount();
  }

  @Override
  public DataPage readPage() {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("interrupted");
    }
    DataPage page = pages.readPage();
    while (page.getValueCount() == 0) {
      page = pages.readPage();
    }
    return page instanceof DataPageV2 v2 ? decompressed(v2) : page;
  }

  /** Arrow before 3.0 marked compressed pages as uncompressed. Their sizes give them away. */
  private DataPageV2 decompressed(DataPageV2 page) {
    long size =
        page.getUncompressedSize()
            - page.getRepetitionLevels().size()
            - page.getDefinitionLevels().size();
    if (size == page.getData().size()) {
      return page;
    }
    try {
      BytesInput values =
          new PageCodecs().getDecompressor(codec).decompress(page.getData(), (int) size);
      return DataPageV2.uncompressed(
          page.getRowCount(),
          page.getNullCount(),
          page.getValueCount(),
          page.getRepetitionLevels(),
          page.getDefinitionLevels(),
          page.getDataEncoding(),
          values,
          page.getStatistics());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

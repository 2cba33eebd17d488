package dev.dovetail.verify;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.engine.Verifier;
import dev.dovetail.format.io.LocalSourceFile;
import dev.dovetail.format.io.SourceFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sound rows in files that parquet-java alone would refuse or misread. */
class OldWritersTest {
  private static final int MAGIC_BYTES = 4;
  private static final String ROWS = "select repeat('x', 500) v";

  @TempDir Path folder;

  /** Changes a one-page chunk's footer entry and header, and may write pages before it. */
  private interface Edit {
    void apply(ColumnMetaData chunk, PageHeader header, OutputStream before) throws IOException;
  }

  @Test
  void readsAChunkWhoseSizeIsUnderstated() throws IOException {
    assertSameAfter(
        "uncompressed",
        "parquet-mr version 1.2.8 (build old)",
        (chunk, header, before) -> chunk.total_compressed_size -= 15);
  }

  @Test
  void anUnderstatedSizeIsNotForgivenInOurOwnFiles() {
    assertThatThrownBy(
            () ->
                assertSameAfter(
                    "uncompressed",
                    "dovetail version 0.1.0 (build release)",
                    (chunk, header, before) -> chunk.total_compressed_size -= 15))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("odd.parquet");
  }

  @Test
  void skipsAPageWithoutValues() throws IOException {
    assertSameAfter(
        "uncompressed",
        "other version 1.0.0",
        (chunk, header, before) ->
            Util.writePageHeader(
                new PageHeader(PageType.DATA_PAGE, 0, 0)
                    .setData_page_header(
                        new DataPageHeader(0, Encoding.PLAIN, Encoding.RLE, Encoding.RLE)),
                before));
  }

  @Test
  void decompressesAV2PageThatSaysItIsNotCompressed() throws IOException {
    assertSameAfter(
        "zstd",
        "parquet-cpp version 1.5.1-SNAPSHOT",
        (chunk, header, before) -> {
          header
              .setType(PageType.DATA_PAGE_V2)
              .setData_page_header_v2(
                  new DataPageHeaderV2(1, 0, 1, Encoding.PLAIN, 0, 0).setIs_compressed(false));
          header.unsetData_page_header();
        });
  }

  private void assertSameAfter(String codec, String createdBy, Edit edit) throws IOException {
    LocalSourceFile sound =
        new Samples(folder)
            .query(
                "sound",
                ROWS,
                ", dictionary_size_limit 0, parquet_version v1, compression " + codec);
    byte[] bytes = Files.readAllBytes(sound.path());
    int footerLength =
        ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(bytes.length - 8);
    FileMetaData footer =
        Util.readFileMetaData(
            new ByteArrayInputStream(bytes, bytes.length - 8 - footerLength, footerLength));
    InputStream pages = new ByteArrayInputStream(bytes, MAGIC_BYTES, bytes.length);
    PageHeader header = Util.readPageHeader(pages);

    ByteArrayOutputStream odd = new ByteArrayOutputStream();
    odd.write(bytes, 0, MAGIC_BYTES);
    ColumnMetaData chunk =
        footer.row_groups.get(0).columns.get(0).meta_data.setTotal_compressed_size(0);
    edit.apply(chunk, header, odd);
    Util.writePageHeader(header, odd);
    odd.write(pages.readNBytes(header.compressed_page_size));
    int footerStart = odd.size();
    chunk.total_compressed_size += footerStart - MAGIC_BYTES;
    Util.writeFileMetaData(footer.setCreated_by(createdBy), odd);
    odd.write(
        ByteBuffer.allocate(4)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt(odd.size() - footerStart)
            .array());
    odd.write(bytes, 0, MAGIC_BYTES);

    SourceFile edited =
        LocalSourceFile.of(Files.write(folder.resolve("odd.parquet"), odd.toByteArray()));
    new ParquetJavaVerifier(1).verify(List.of(edited), List.of(sound), Verifier.Changes.NONE);
  }
}

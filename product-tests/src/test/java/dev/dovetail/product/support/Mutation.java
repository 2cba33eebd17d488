package dev.dovetail.product.support;

import dev.dovetail.contract.internal.data.Dice;
import dev.dovetail.contract.internal.io.Codecs;
import dev.dovetail.contract.internal.io.FileLayout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;

/**
 * Damages one part of a file, leaving the rest consistent so that a reader gets as far as that
 * part.
 */
public enum Mutation {
  FOOTER_BYTES {
    @Override
    public void apply(Path file, Dice dice) throws IOException {
      FileLayout layout = FileLayout.of(file);
      Files.write(file, garble(layout.bytes(), layout.footerStart(), layout.bytes().length, dice));
    }
  },
  FOOTER_FIELD {
    @Override
    public void apply(Path file, Dice dice) throws IOException {
      FileLayout.editFooter(file, footer -> ThriftFields.changeOne(footer, dice));
    }
  },
  PAGE_HEADER_FIELD {
    @Override
    public void apply(Path file, Dice dice) throws IOException {
      changePage(
          file,
          dice,
          (page, codec) -> {
            ThriftFields.changeOne(page.header(), dice);
            return page.body();
          });
    }
  },
  /** Levels, ids, lengths and values, beneath the compression. */
  PAGE_CONTENT {
    @Override
    public void apply(Path file, Dice dice) throws IOException {
      changePage(
          file,
          dice,
          (page, codec) -> {
            PageHeader header = page.header();
            DataPageHeaderV2 v2 = header.data_page_header_v2;
            int levels =
                v2 == null
                    ? 0
                    : v2.repetition_levels_byte_length + v2.definition_levels_byte_length;
            CompressionCodec used =
                v2 == null || v2.is_compressed ? codec : CompressionCodec.UNCOMPRESSED;
            byte[] values =
                Codecs.decompress(
                    used,
                    Arrays.copyOfRange(page.body(), levels, page.body().length),
                    header.uncompressed_page_size - levels);
            byte[] content = RawPage.join(Arrays.copyOf(page.body(), levels), values);
            garble(content, 0, Math.min(content.length, dice.oneOf(8, 40, content.length)), dice);
            byte[] body =
                RawPage.join(
                    Arrays.copyOf(content, levels),
                    Codecs.compress(used, Arrays.copyOfRange(content, levels, content.length)));
            header.setCompressed_page_size(body.length);
            return body;
          });
    }
  },
  /** Page headers, compressed bodies, indexes and bloom filters, as they are stored. */
  STORED_BYTES {
    @Override
    public void apply(Path file, Dice dice) throws IOException {
      FileLayout layout = FileLayout.of(file);
      ColumnChunk chunk = anyChunk(layout, dice);
      int start =
          (int)
              (long)
                  dice.oneOf(
                      dice.from(layout.pages(chunk)).offset(),
                      dice.from(layout.pages(chunk)).offset(),
                      chunk.column_index_offset,
                      chunk.offset_index_offset,
                      chunk.meta_data.bloom_filter_offset);
      Files.write(
          file,
          garble(
              layout.bytes(),
              start,
              Math.min(layout.footerStart(), start + dice.oneOf(4, 30, 100)),
              dice));
    }
  },
  INDEX_FIELD {
    @Override
    public void apply(Path file, Dice dice) throws IOException {
      Tamper.with(
          file,
          it -> {
            ColumnChunk chunk = anyChunk(it.layout(), dice);
            if (chunk.isSetColumn_index_offset() && dice.oneIn(2)) {
              it.editColumnIndex(chunk, index -> ThriftFields.changeOne(index, dice));
            } else {
              it.editOffsetIndex(chunk, index -> ThriftFields.changeOne(index, dice));
            }
          });
    }
  },
  /** Bytes are lost from the end, or from the middle. */
  CUT {
    @Override
    public void apply(Path file, Dice dice) throws IOException {
      byte[] bytes = Files.readAllBytes(file);
      int from = 1 + dice.below(bytes.length - 1);
      int to = dice.oneIn(2) ? bytes.length : Math.min(bytes.length, from + 1 + dice.below(200));
      Files.write(
          file,
          RawPage.join(Arrays.copyOf(bytes, from), Arrays.copyOfRange(bytes, to, bytes.length)));
    }
  };

  private interface PageChange {
    byte[] newBody(FileLayout.Page page, CompressionCodec codec) throws IOException;
  }

  public abstract void apply(Path file, Dice dice) throws IOException;

  private static ColumnChunk anyChunk(FileLayout layout, Dice dice) {
    return dice.from(dice.from(layout.footer().row_groups).columns);
  }

  private static void changePage(Path file, Dice dice, PageChange change) throws IOException {
    Tamper.with(
        file,
        it -> {
          ColumnChunk chunk = anyChunk(it.layout(), dice);
          List<FileLayout.Page> pages = it.layout().pages(chunk);
          int index = dice.below(pages.size());
          FileLayout.Page page = pages.get(index);
          pages.set(
              index,
              new FileLayout.Page(
                  page.offset(),
                  page.headerSize(),
                  page.header(),
                  change.newBody(page, chunk.meta_data.codec)));
          it.setPages(chunk, pages);
        });
  }

  /** Flips a bit, or writes a small or huge number as a byte, a varint or a little-endian int. */
  private static byte[] garble(byte[] bytes, int from, int to, Dice dice) {
    if (from < to) {
      int at = from + dice.below(to - from);
      byte[] patch =
          dice.oneIn(3)
              ? new byte[] {(byte) (bytes[at] ^ 1 << dice.below(8))}
              : HexFormat.of()
                  .parseHex(
                      dice.oneOf(
                          "00",
                          "01",
                          "21",
                          "7f",
                          "ff",
                          "feffffff07",
                          "feffff7f",
                          "ffffffff",
                          "ffffff7f",
                          "00000020",
                          "ffffffffffffffffff01"));
      System.arraycopy(patch, 0, bytes, at, Math.min(patch.length, bytes.length - at));
    }
    return bytes;
  }
}

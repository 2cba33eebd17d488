package dev.dovetail.format.internal.thrift;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.format.InvalidParquetException;
import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.Bytes;
import dev.dovetail.format.meta.Encoding;
import dev.dovetail.format.meta.PageHeader;
import dev.dovetail.format.meta.PageType;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;

/** Holds our own Thrift code against the generated classes. */
class WireTest {
  private static final PageHeader V2 =
      new PageHeader(
          PageType.DATA_PAGE_V2,
          Encoding.DELTA_BYTE_ARRAY,
          70_000,
          300,
          200,
          -5,
          new PageHeader.V2(1, 2, 3, 4, false));

  private static org.apache.parquet.format.PageHeader generatedV2() {
    return new org.apache.parquet.format.PageHeader(
            org.apache.parquet.format.PageType.DATA_PAGE_V2, 300, 200)
        .setCrc(-5)
        .setData_page_header_v2(
            new DataPageHeaderV2(
                    70_000, 1, 2, org.apache.parquet.format.Encoding.DELTA_BYTE_ARRAY, 4, 3)
                .setIs_compressed(false));
  }

  private static byte[] serialize(org.apache.parquet.format.PageHeader header) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Util.writePageHeader(header, bytes);
    return bytes.toByteArray();
  }

  @Test
  void pageHeadersAreTheBytesThatThriftWrites() throws IOException {
    ByteBuilder ours = new ByteBuilder();
    PageHeaders.write(V2, ours);
    assertThat(ours.view().copy()).isEqualTo(serialize(generatedV2()));
  }

  @Test
  void aHeaderIsReadOnlyOnceAllOfItIsThere() throws IOException {
    org.apache.parquet.format.PageHeader header = generatedV2();
    header.data_page_header_v2.setStatistics(
        new org.apache.parquet.format.Statistics()
            .setMin_value(new byte[500])
            .setIs_min_value_exact(false));
    byte[] bytes = serialize(header);
    for (int length = 0; length < bytes.length; length++) {
      assertThat(PageHeaders.read(new Bytes(bytes, 0, length))).isNull();
    }
    assertThat(PageHeaders.read(Bytes.of(bytes)))
        .isEqualTo(new PageHeaders.Parsed(V2, bytes.length, true));
  }

  @Test
  void unknownFieldsOfEveryTypeAreSkipped() throws IOException {
    byte[] known = serialize(generatedV2());
    ByteBuilder bytes = new ByteBuilder();
    bytes.add(known, 0, known.length - 1);
    // A flag, a byte, a double, two flags in a list, a map of one number to a struct, an empty map.
    bytes.add(
        Bytes.of(
            new byte[] {
              0x11, 0x13, 9, 0x17, 1, 2, 3, 4, 5, 6, 7, 8, 0x19, 0x21, 1, 2, 0x1B, 1, 0x5C, 4, 0x12,
              0, 0x1B, 0
            }));
    // The extension field, 32767, whose id takes the long form.
    bytes.add(Bytes.of(new byte[] {0x08, (byte) 0xFE, (byte) 0xFF, 0x03, 2, 7, 7, 0}));
    assertThat(Util.readPageHeader(new ByteArrayInputStream(bytes.view().copy())))
        .isEqualTo(generatedV2());
    assertThat(PageHeaders.read(bytes.view()))
        .isEqualTo(new PageHeaders.Parsed(V2, bytes.size(), false));
  }

  @Test
  void endlessNestingIsAnErrorAndNotAStackOverflow() {
    byte[] bytes = new byte[1 << 20];
    Arrays.fill(bytes, (byte) 0xFC);
    assertThatThrownBy(() -> PageHeaders.read(Bytes.of(bytes)))
        .isInstanceOf(InvalidParquetException.class);
  }

  @Test
  void footerValuesThatAreNotTextKeepTheirBytes() {
    Random random = new Random(1);
    for (int i = 0; i < 2000; i++) {
      byte[] bytes = new byte[random.nextInt(12)];
      random.nextBytes(bytes);
      assertThat(LosslessText.encode(LosslessText.decode(ByteBuffer.wrap(bytes)))).isEqualTo(bytes);
    }
    assertThat(LosslessText.decode(ByteBuffer.wrap(LosslessText.encode("São 😀"))))
        .isEqualTo("São 😀");
  }
}

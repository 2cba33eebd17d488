package dev.dovetail.bench.micro;

import dev.dovetail.format.internal.thrift.FooterReader;
import dev.dovetail.format.internal.thrift.FooterWriter;
import dev.dovetail.format.internal.thrift.PageHeaders;
import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.io.Bytes;
import dev.dovetail.format.io.LittleEndian;
import dev.dovetail.format.meta.Footer;
import dev.dovetail.format.meta.PageHeader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.Objects;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Util;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;

/**
 * Nanoseconds for the footer and for a data page's header of a store_sales file. The parquet-java
 * cases stop at its Thrift structures, while ours go on to check them and build the model.
 */
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class MetadataBenchmark extends Kernel {
  private Bytes footerBytes;
  private Footer footer;
  private Bytes page;
  private PageHeader header;

  @Setup
  public void load() throws IOException {
    Bytes file = Bytes.of(Files.readAllBytes(storeSales(50_000, 1, 1).get(0)));
    int tail = file.length() - 8;
    int length = LittleEndian.getInt(file.array(), tail);
    footerBytes = file.slice(tail - length, length);
    footer = readFooter();
    page = file.skip((int) footer.rowGroups().get(0).chunks().get(0).location().dataPageOffset());
    header = readPageHeader();
  }

  @Benchmark
  public Footer readFooter() throws IOException {
    return FooterReader.read(footerBytes, footerBytes.offset());
  }

  @Benchmark
  public FileMetaData readFooterParquetJava() throws IOException {
    return Util.readFileMetaData(stream(footerBytes));
  }

  @Benchmark
  public ByteBuilder writeFooter() {
    FooterWriter.write(footer, out.clear());
    return out;
  }

  @Benchmark
  public PageHeader readPageHeader() throws IOException {
    return Objects.requireNonNull(PageHeaders.read(page)).header();
  }

  @Benchmark
  public org.apache.parquet.format.PageHeader readPageHeaderParquetJava() throws IOException {
    return Util.readPageHeader(stream(page));
  }

  @Benchmark
  public ByteBuilder writePageHeader() {
    PageHeaders.write(header, out.clear());
    return out;
  }

  private static InputStream stream(Bytes bytes) {
    return new ByteArrayInputStream(bytes.array(), bytes.offset(), bytes.length());
  }
}

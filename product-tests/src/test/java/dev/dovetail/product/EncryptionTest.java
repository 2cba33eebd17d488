package dev.dovetail.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dovetail.contract.internal.data.Table;
import dev.dovetail.product.support.CompactionTest;
import dev.dovetail.product.support.Output;
import dev.dovetail.product.support.RawFile;
import dev.dovetail.product.support.RawPage;
import dev.dovetail.product.support.Route;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.parquet.crypto.ColumnEncryptionProperties;
import org.apache.parquet.crypto.FileEncryptionProperties;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.format.AesGcmV1;
import org.apache.parquet.format.ColumnCryptoMetaData;
import org.apache.parquet.format.EncryptionAlgorithm;
import org.apache.parquet.format.EncryptionWithFooterKey;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Encrypted pages are bound to their place in their file, so such files are never rewritten. */
class EncryptionTest extends CompactionTest {
  private static final byte[] KEY = RawFile.bytes("a key for a test");

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anEncryptedFilePassesThroughUnchanged(boolean plaintextFooter) throws IOException {
    MessageType schema = Table.parseSchema("optional int64 v; optional int64 secret;");
    var encryption =
        FileEncryptionProperties.builder(KEY)
            .withEncryptedColumns(
                Map.of(
                    ColumnPath.get("secret"),
                    ColumnEncryptionProperties.builder("secret").withKey(KEY).build()));
    try (var writer =
        ExampleParquetWriter.builder(new LocalOutputFile(nextInput()))
            .withType(schema)
            .withEncryption(
                (plaintextFooter ? encryption.withPlaintextFooter() : encryption).build())
            .build()) {
      writer.write(new SimpleGroup(schema).append("v", 1L).append("secret", 2L));
    }
    assertPassesThrough();
    assertThatThrownBy(() -> compact(Route.MERGE, job -> job.dropColumns(List.of("v"))))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("encrypted");
  }

  static Stream<Consumer<FileMetaData>> signsOfEncryption() {
    return Stream.of(
        footer -> footer.setEncryption_algorithm(EncryptionAlgorithm.AES_GCM_V1(new AesGcmV1())),
        footer ->
            footer
                .row_groups
                .get(0)
                .columns
                .get(0)
                .setCrypto_metadata(
                    ColumnCryptoMetaData.ENCRYPTION_WITH_FOOTER_KEY(new EncryptionWithFooterKey())),
        footer ->
            footer.row_groups.get(0).columns.get(0).setEncrypted_column_metadata(new byte[32]));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("signsOfEncryption")
  void anySignOfEncryptionIsEnough(Consumer<FileMetaData> sign) throws IOException {
    add(RawFile.longs(RawPage.plain(1L)).footer(sign));
    assertPassesThrough();
  }

  private void assertPassesThrough() throws IOException {
    Path encrypted = inputs.get(0);
    add(column("optional int64 v;", 7L));
    Output output = compactUnchecked(Route.MERGE, job -> {});
    assertThat(output.result().skipped())
        .singleElement()
        .matches(skip -> skip.reason().contains("encrypt"));
    assertThat(output.result().after().rows()).isEqualTo(1);
    assertThat(outputFolder().resolve(encrypted.getFileName())).hasSameBinaryContentAs(encrypted);
  }
}

package dev.dovetail.stores;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class S3FolderTest {
  private static final String PARTITION = "at=10%3A30 Köln: a+b";

  private final S3Server server = S3Server.shared();
  private final List<String> flags = Run.flags(server.properties());
  private final String bucket = server.newBucket();
  private final String root = "s3://" + bucket;
  private final S3FileIO io = new S3FileIO();

  @TempDir Path local;
  private PlainFiles files;

  @BeforeEach
  void writeInputs() throws IOException {
    io.initialize(server.stockProperties());
    files = new PlainFiles(io, local);
    files.put(root + "/in/" + PARTITION + "/a.parquet", 1);
    files.put(root + "/in/" + PARTITION + "/b.parquet", 2);
    files.put(root + "/in/_temporary/c.parquet", 8);
    files.put(root + "/in/_SUCCESS", new byte[0]);
    files.put(root + "/in2/d.parquet", 9);
  }

  @AfterEach
  void closeClient() {
    io.close();
  }

  @Test
  void aFolderIsInspectedCompactedAndVerified() throws IOException {
    String fix =
        Run.of("inspect", root + "/in", flags, "--json")
            .succeeds()
            .json()
            .get("fix_command")
            .asText();
    Run.of("compact", root + "/in/", "-o", "s3a://" + bucket + "/out", "--verify", flags)
        .succeeds();
    Run.of("compact", root + "/out", "-o", local.resolve("copy"), flags).succeeds();

    assertThat(fix)
        .contains(root + "/in-compacted", "s3.endpoint")
        .doesNotContain(S3Server.SECRET_KEY);
    assertThat(files.names(root + "/out")).containsExactly(PARTITION + "/part-00000.parquet");
    assertThat(files.ids(root + "/out/" + PARTITION + "/part-00000.parquet")).containsExactly(1, 2);
    assertThat(Run.of("verify", root + "/in", local.resolve("copy"), flags).succeeds().out())
        .contains("Same: 2 rows");
  }

  @Test
  void singleFilesAndBucketsNeedNoRename() throws IOException {
    files.put(root + "/b/x_00001.c000.parquet", 3);
    files.put(root + "/b/x_00002.c000.parquet", 4);

    Run.of("compact", root + "/b", root + "/in2/d.parquet", "-o", root + "/out", flags).succeeds();

    assertThat(files.names(root + "/out"))
        .containsExactly(
            "part-00000.parquet", "part-00000_00001.c000.parquet", "part-00000_00002.c000.parquet");
    assertThat(files.ids(root + "/out/part-00000.parquet")).containsExactly(9);
  }

  @Test
  void aFailureLeavesNoObject() throws IOException {
    files.put(root + "/in/z/cut.parquet", Arrays.copyOf(files.bytes(3), 40));
    List<String> before = server.keys(bucket);

    Run.of("compact", root + "/in", "-o", root + "/out", flags).fails("cut.parquet");

    assertThat(server.keys(bucket)).isEqualTo(before);
  }

  @Test
  void aKeyThatTheClientWouldCutShortIsRefused() throws IOException {
    Files.write(
        Files.createDirectories(local.resolve("in/n=#1")).resolve("a.parquet"), files.bytes(1));
    List<String> before = server.keys(bucket);

    Run.of("compact", local.resolve("in"), "-o", root + "/out", flags).fails("? or #");

    assertThat(server.keys(bucket)).isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource({
    "s3://B/in --in-place, with -o",
    "s3://B/in -o s3a://B/in/out, outside the input",
    "s3://B/in -o s3://B/in2, new or empty",
    "s3://B/i -o s3://B/out, no such file or folder"
  })
  void refusesWrongUsage(String arguments, String words) {
    Run run = Run.of("compact", List.of(arguments.replace("B", bucket).split(" ")), flags);

    assertThat(run.err()).contains(words);
    assertThat(run.status()).isEqualTo(2);
  }

  @Test
  void wrongKeysAreNotTakenForAMissingFolder() {
    Map<String, String> properties = server.properties();
    properties.put("s3.secret-access-key", "another-secret");

    Run.of("inspect", root + "/in", Run.flags(properties)).fails(root + "/in", "403");
  }
}

package dev.dovetail.stores;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.iceberg.hadoop.HadoopFileIO;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HdfsFolderTest {
  private static final String PARTITION = "at=10%3A30 Köln/";

  @TempDir Path local;
  private HdfsServer server;
  private FileSystem hdfs;
  private PlainFiles files;
  private String in;

  @BeforeEach
  void writeInputs() throws IOException {
    server = HdfsServer.shared();
    hdfs = server.fileSystem();
    files = new PlainFiles(new HadoopFileIO(new Configuration()), local);
    in = server.newFolder();
    files.put(in + "/" + PARTITION + "a.parquet", 1);
    files.put(in + "/" + PARTITION + "b.parquet", 2);
  }

  private org.apache.hadoop.fs.Path path(String name) {
    return new org.apache.hadoop.fs.Path(in + "/" + name);
  }

  private Run inPlace() {
    return Run.of("compact", in, "--in-place", "--min-age=0");
  }

  private List<String> visible() {
    return files.names(in).stream().filter(name -> !name.contains(".dovetail")).toList();
  }

  @Test
  void aFolderIsInspectedCompactedAndVerified() throws IOException {
    String out = server.newFolder() + "/new/out";

    assertThat(Run.of("inspect", in).succeeds().out()).contains("small files (2");
    Run.of("compact", in, "-o", out, "--verify").succeeds();

    assertThat(files.names(out)).containsExactly(PARTITION + "part-00000.parquet");
    assertThat(files.ids(out + "/" + PARTITION + "part-00000.parquet")).containsExactly(1, 2);
    assertThat(Run.of("verify", in, out).succeeds().out()).contains("Same: 2 rows");
    assertThat(Run.of("compact", in, "-o", in.replace("localhost", "127.0.0.1") + "/out").err())
        .contains("outside the input");
  }

  @Test
  void inPlaceKeepsOwnersAndAclsLeavesOpenFilesAndUndoes() throws IOException {
    List<AclEntry> acl = AclEntry.parseAclSpec("user:auditor:r--", true);
    for (String name : visible()) {
      hdfs.setOwner(path(name), "etl", "analysts");
      hdfs.setPermission(path(name), new FsPermission("640"));
      hdfs.modifyAclEntries(path(name), acl);
    }
    byte[] unfinished = files.bytes(3);

    try (FSDataOutputStream writer = hdfs.create(path(PARTITION + "c.parquet"))) {
      writer.write(unfinished);
      ((org.apache.hadoop.hdfs.client.HdfsDataOutputStream) writer)
          .hsync(
              EnumSet.of(
                  org.apache.hadoop.hdfs.client.HdfsDataOutputStream.SyncFlag.UPDATE_LENGTH));
      assertThat(inPlace().succeeds().out())
          .contains("Compacted 2 files into 1", "still being written");
    }

    String output = visible().get(0);
    FileStatus status = hdfs.getFileStatus(path(output));
    assertThat(files.ids(in + "/" + output)).containsExactly(1, 2);
    assertThat(status.getOwner() + " " + status.getGroup() + " " + status.getPermission())
        .isEqualTo("etl analysts rw-r-----");
    assertThat(hdfs.getAclStatus(path(output)).getEntries()).containsAll(acl);

    Run.of("compact", in, "--in-place", "--undo").succeeds();
    assertThat(files.names(in))
        .containsExactly(PARTITION + "a.parquet", PARTITION + "b.parquet", PARTITION + "c.parquet");
  }

  @Test
  void aLockHoldsOnlyWhileItsLeaseDoes() throws IOException {
    try (DistributedFileSystem rival =
        (DistributedFileSystem) FileSystem.newInstance(hdfs.getUri(), new Configuration())) {
      rival.create(path(".dovetail-lock-1"));
      inPlace().fails("another run");

      // Without a word to the name node, as after a kill. Then the lease is made to run out at
      // once.
      rival.getClient().closeAllFilesBeingWritten(true);
      server.cluster().setLeasePeriod(1, TimeUnit.HOURS.toMillis(1));
      try {
        inPlace().succeeds();
      } finally {
        server
            .cluster()
            .setLeasePeriod(TimeUnit.MINUTES.toMillis(1), TimeUnit.MINUTES.toMillis(20));
      }
    }

    assertThat(visible()).hasSize(1);
    assertThat(files.names(in)).noneMatch(name -> name.contains("lock"));
  }
}

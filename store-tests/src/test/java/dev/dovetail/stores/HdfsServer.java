package dev.dovetail.stores;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.MiniDFSNNTopology;

/** HDFS on the loopback interface, with one data node. */
final class HdfsServer implements AutoCloseable {
  private static HdfsServer shared;

  private final MiniDFSCluster cluster;
  private final AtomicInteger folders = new AtomicInteger();

  HdfsServer(Path storage, Configuration settings, MiniDFSNNTopology nameNodes) throws IOException {
    settings.setInt("dfs.replication", 1);
    settings.setInt("dfs.heartbeat.interval", 1);
    cluster = new MiniDFSCluster.Builder(settings, storage.toFile()).nnTopology(nameNodes).build();
  }

  /** One name node without security, for a whole JVM. */
  static synchronized HdfsServer shared() throws IOException {
    if (shared == null) {
      shared =
          new HdfsServer(
              Path.of("target", "hdfs").toAbsolutePath(),
              new Configuration(),
              MiniDFSNNTopology.simpleSingleNN(0, 0));
    }
    return shared;
  }

  MiniDFSCluster cluster() {
    return cluster;
  }

  /** Hadoop's own client, for the first name node. */
  FileSystem fileSystem() throws IOException {
    return cluster.getFileSystem(0);
  }

  /** An {@code hdfs://} location that is not in use. */
  String newFolder() {
    return cluster.getURI(0) + "/folder-" + folders.incrementAndGet();
  }

  @Override
  public void close() {
    cluster.shutdown();
  }
}

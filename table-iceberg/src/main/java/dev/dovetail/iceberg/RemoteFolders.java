package dev.dovetail.iceberg;

import dev.dovetail.format.io.Location;
import dev.dovetail.iceberg.internal.store.HdfsStore;
import dev.dovetail.iceberg.internal.store.ObjectStore;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.io.DelegateFileIO;

/**
 * Gives the locations of plain folders on HDFS and S3, for the folder commands of the engine. They
 * can be used until it is closed.
 */
public final class RemoteFolders implements Closeable {
  private static final Pattern URL =
      Pattern.compile("(hdfs|s3|s3a)://([^/]*)(.*)", Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

  private final DelegateFileIO io;
  private final Configuration hadoop;
  private final ObjectStore objects;
  private final Map<String, HdfsStore> clusters = new HashMap<>();

  /** Takes over the {@code FileIO}, and closes it. */
  public RemoteFolders(DelegateFileIO io, Configuration hadoop) {
    this.io = io;
    this.hadoop = hadoop;
    this.objects = new ObjectStore(io);
  }

  /**
   * As in Spark and Hadoop, a {@code %} or a space stands for itself.
   *
   * @throws IllegalArgumentException unless it is an {@code hdfs}, {@code s3} or {@code s3a} URL
   */
  public synchronized Location locate(String url) throws IOException {
    Matcher parts = URL.matcher(url);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          url
              + " is neither a local path nor on hdfs://, s3:// or s3a://; copy or mount the files first");
    }
    String scheme = parts.group(1).toLowerCase(Locale.ROOT);
    String path = normalize(parts.group(3));
    if (scheme.equals("hdfs")) {
      return cluster(parts.group(2)).locate(path);
    }
    if (!parts.group(2).matches("[\\w.-]+")) {
      throw new IllegalArgumentException(
          "a bucket's name, and nothing else, must follow " + scheme + "://");
    }
    return new Location(objects, scheme + "://" + parts.group(2) + "/", path);
  }

  private static String normalize(String path) {
    Deque<String> names = new ArrayDeque<>();
    for (String name : path.split("/", -1)) {
      if (name.equals("..")) {
        names.pollLast();
      } else if (!name.isEmpty() && !name.equals(".")) {
        names.add(name);
      }
    }
    return String.join("/", names);
  }

  /** One store for each cluster, however it is spelled, so that equal places compare equal. */
  private HdfsStore cluster(String authority) throws IOException {
    HdfsStore opened = HdfsStore.open(authority, hadoop);
    HdfsStore known = clusters.putIfAbsent(opened.cluster(), opened);
    if (known == null) {
      return opened;
    }
    opened.close();
    return known;
  }

  @Override
  public synchronized void close() throws IOException {
    try (io) {
      for (HdfsStore cluster : clusters.values()) {
        cluster.close();
      }
    }
  }
}

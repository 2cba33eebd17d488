package dev.dovetail.bench.peer;

import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.parquet.Version;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.rewrite.ParquetRewriter;
import org.apache.parquet.hadoop.rewrite.RewriteOptions;

/** parquet-java's copy into one file. It uses one thread, and merges no row groups. */
public final class ParquetRewriterPeer implements Peer {
  public static final String NAME = "parquet-rewriter";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Rewrite prepare(Job job) {
    Configuration hadoop = new Configuration();
    // Hadoop's default would add checksum files, which only cost time here.
    hadoop.setClass("fs.file.impl", RawLocalFileSystem.class, FileSystem.class);
    return () -> {
      RewriteOptions.Builder options =
          new RewriteOptions.Builder(
              hadoop,
              job.inputs().stream().map(ParquetRewriterPeer::hadoopPath).toList(),
              hadoopPath(job.output().resolve("all.parquet")));
      // All inputs are Snappy, and naming a codec has it recompress even pages that use it.
      if (!job.codec().equals("snappy")) {
        options.transform(CompressionCodecName.fromConf(job.codec()));
      }
      try (ParquetRewriter rewriter = new ParquetRewriter(options.build())) {
        rewriter.processBlocks();
      }
      return Rewrite.Notes.of("ParquetRewriter " + Version.VERSION_NUMBER);
    };
  }

  private static org.apache.hadoop.fs.Path hadoopPath(Path path) {
    return new org.apache.hadoop.fs.Path(path.toUri());
  }
}

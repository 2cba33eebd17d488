package dev.dovetail.bench.peer;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The baseline: stock Spark's {@code rewrite_data_files}, in local mode. */
public final class SparkPeer implements Peer {
  public static final String NAME = "spark";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public boolean commits() {
    return true;
  }

  /** Iceberg's Spark jar has its own Parquet under other names, so ours must not be beside it. */
  @Override
  public List<Path> ownClassPath() throws IOException {
    try (InputStream list =
        Objects.requireNonNull(SparkPeer.class.getResourceAsStream("spark.classpath"))) {
      return Pattern.compile(File.pathSeparator)
          .splitAsStream(new String(list.readAllBytes(), StandardCharsets.UTF_8).strip())
          .map(Path::of)
          .toList();
    }
  }

  /** What spark-submit would open. */
  @Override
  public List<String> jvmOptions() {
    return Stream.of(
            "java.lang",
            "java.lang.invoke",
            "java.net",
            "java.nio",
            "java.util",
            "java.util.concurrent",
            "sun.nio.ch",
            "sun.util.calendar")
        .map(name -> "--add-opens=java.base/" + name + "=ALL-UNNAMED")
        .toList();
  }

  @Override
  public Rewrite prepare(Job job) {
    return new SparkRewrite(job);
  }
}

package dev.dovetail.stores;

import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.gaul.s3proxy.AuthenticationType;
import org.gaul.s3proxy.S3Proxy;
import org.jclouds.ContextBuilder;
import org.jclouds.blobstore.BlobStore;
import org.jclouds.blobstore.BlobStoreContext;
import org.jclouds.blobstore.TransientApiMetadata;
import org.jclouds.blobstore.options.ListContainerOptions;

/** S3Proxy on the loopback interface, with its objects in memory. One serves a whole JVM. */
final class S3Server {
  static final String ACCESS_KEY = "test-access-key";
  static final String SECRET_KEY = "test-secret-key";

  private static S3Server shared;

  private final AtomicInteger buckets = new AtomicInteger();
  private final BlobStore objects;
  private final Relay relay;

  private S3Server() throws Exception {
    objects =
        ContextBuilder.newBuilder(new TransientApiMetadata())
            .build(BlobStoreContext.class)
            .getBlobStore();
    S3Proxy server =
        S3Proxy.builder()
            .blobStore(objects)
            .endpoint(URI.create("http://127.0.0.1:0"))
            .awsAuthentication(AuthenticationType.AWS_V4, ACCESS_KEY, SECRET_KEY)
            .v4MaxNonChunkedRequestSize(1 << 28)
            .build();
    // Iceberg's own client, with which the tests write, would send trailers that this server
    // refuses.
    System.setProperty("aws.requestChecksumCalculation", "when_required");
    System.setProperty("aws.responseChecksumValidation", "when_required");
    server.start();
    relay = new Relay(server.getPort());
  }

  static synchronized S3Server shared() {
    if (shared == null) {
      try {
        shared = new S3Server();
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
    }
    return shared;
  }

  /** The name of a new, empty bucket. */
  String newBucket() {
    String name = "bucket-" + buckets.incrementAndGet();
    objects.createContainerInLocation(null, name);
    return name;
  }

  /** The first thousand keys, as the server itself has them. */
  List<String> keys(String bucket) {
    return objects.list(bucket, ListContainerOptions.Builder.recursive()).stream()
        .map(object -> object.getName())
        .toList();
  }

  /** Every request passes it. */
  Relay relay() {
    return relay;
  }

  /** How to reach it, in pyiceberg's words. */
  Map<String, String> properties() {
    return new HashMap<>(
        Map.of(
            "s3.endpoint",
            "http://127.0.0.1:" + relay.port(),
            "s3.region",
            "us-east-1",
            "s3.access-key-id",
            ACCESS_KEY,
            "s3.secret-access-key",
            SECRET_KEY));
  }

  /** The same for Iceberg's own {@code S3FileIO}, with nothing of Dovetail's. */
  Map<String, String> stockProperties() {
    Map<String, String> properties = properties();
    properties.put("io-impl", "org.apache.iceberg.aws.s3.S3FileIO");
    properties.put("client.region", "us-east-1");
    properties.put("s3.retry.num-retries", "0");
    properties.put("s3.path-style-access", "true");
    return properties;
  }
}

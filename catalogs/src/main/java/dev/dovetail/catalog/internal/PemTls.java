package dev.dovetail.catalog.internal;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.apache.iceberg.rest.auth.TLSConfigurer;
import org.jspecify.annotations.Nullable;

/** TLS for a REST catalog from the PEM files that pyiceberg's {@code ssl} settings name. */
public final class PemTls implements TLSConfigurer {
  private static final String AUTHORITIES = "ssl.cabundle";
  private static final String CERTIFICATE = "ssl.client.cert";
  static final Set<String> KEYS = Set.of(AUTHORITIES, CERTIFICATE);

  private static final char[] NO_PASSWORD = {};

  private @Nullable SSLContext context;

  @Override
  public void initialize(Map<String, String> properties) {
    String authorities = properties.get(AUTHORITIES);
    String certificate = properties.get(CERTIFICATE);
    try {
      context = SSLContext.getInstance("TLS");
      context.init(
          certificate == null
              ? null
              : identity(certificate, properties.getOrDefault("ssl.client.key", certificate)),
          authorities == null ? null : trust(authorities),
          null);
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalArgumentException("cannot use the files of the ssl settings: " + e, e);
    }
  }

  @Override
  public SSLContext sslContext() {
    return Objects.requireNonNull(context);
  }

  private static TrustManager[] trust(String file) throws IOException, GeneralSecurityException {
    KeyStore store = emptyStore();
    for (Certificate authority : certificates(file)) {
      store.setCertificateEntry("authority-" + store.size(), authority);
    }
    TrustManagerFactory factory =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    factory.init(store);
    return factory.getTrustManagers();
  }

  private static KeyManager[] identity(String certificateFile, String keyFile)
      throws IOException, GeneralSecurityException {
    Certificate[] chain = certificates(certificateFile).toArray(Certificate[]::new);
    KeyStore store = emptyStore();
    store.setKeyEntry(
        "client",
        KeyFactory.getInstance(chain[0].getPublicKey().getAlgorithm())
            .generatePrivate(new PKCS8EncodedKeySpec(blocks(keyFile, "PRIVATE KEY").get(0))),
        NO_PASSWORD,
        chain);
    KeyManagerFactory factory =
        KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    factory.init(store, NO_PASSWORD);
    return factory.getKeyManagers();
  }

  private static List<Certificate> certificates(String file)
      throws IOException, GeneralSecurityException {
    List<Certificate> certificates = new ArrayList<>();
    for (byte[] block : blocks(file, "CERTIFICATE")) {
      certificates.add(
          CertificateFactory.getInstance("X.509")
              .generateCertificate(new ByteArrayInputStream(block)));
    }
    return certificates;
  }

  private static List<byte[]> blocks(String file, String label) throws IOException {
    String begin = "-----BEGIN " + label + "-----";
    List<byte[]> blocks =
        Pattern.compile(begin + "([^-]*)")
            .matcher(Files.readString(Path.of(file), StandardCharsets.ISO_8859_1))
            .results()
            .map(block -> Base64.getMimeDecoder().decode(block.group(1)))
            .toList();
    if (blocks.isEmpty()) {
      throw new IOException(file + " has no block that starts with " + begin);
    }
    return blocks;
  }

  private static KeyStore emptyStore() throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
    store.load(null, null);
    return store;
  }
}

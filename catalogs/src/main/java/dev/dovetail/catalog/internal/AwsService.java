package dev.dovetail.catalog.internal;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.apache.iceberg.aws.AwsClientProperties;
import org.apache.iceberg.aws.HttpClientProperties;
import org.apache.iceberg.aws.s3.S3FileIOProperties;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.SdkSystemSetting;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.profiles.ProfileFileSystemSetting;
import software.amazon.awssdk.profiles.ProfileProperty;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.StsClientBuilder;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;

/** The settings of one AWS service, in which its own keys win over those of {@code client.}. */
record AwsService(String name, Map<String, String> given) {
  /** Above the requests that a compaction makes at once. The SDK's default is 50. */
  private static final String CONNECTIONS = "256";

  /** With Iceberg's two seconds, a mistyped endpoint takes a minute to fail. */
  private static final String FIRST_RETRY_MILLIS = "400";

  private Optional<String> own(String key) {
    return Optional.ofNullable(given.get(name + "." + key)).filter(value -> !value.isEmpty());
  }

  private Optional<String> setting(String key) {
    return own(key).or(() -> new AwsService("client", given).own(key));
  }

  boolean hasOwnEndpoint() {
    return own("endpoint").isPresent()
        || System.getenv("AWS_ENDPOINT_URL") != null
        || System.getenv("AWS_ENDPOINT_URL_" + name.toUpperCase(Locale.ROOT)) != null;
  }

  /** The given properties, with the Java names for those that only pyiceberg knows. */
  Map<String, String> properties() {
    Map<String, String> java = new HashMap<>(given);
    region().ifPresent(region -> java.put(AwsClientProperties.CLIENT_REGION, region));
    java.putIfAbsent(HttpClientProperties.APACHE_MAX_CONNECTIONS, CONNECTIONS);
    java.putIfAbsent(S3FileIOProperties.S3_RETRY_MIN_WAIT_MS, FIRST_RETRY_MILLIS);
    BiConsumer<String, Optional<String>> offer =
        (key, value) -> value.ifPresent(found -> java.putIfAbsent(key, found));
    offer.accept(HttpClientProperties.PROXY_ENDPOINT, own("proxy-uri"));
    offer.accept(HttpClientProperties.APACHE_CONNECTION_TIMEOUT_MS, millis("connect-timeout"));
    offer.accept(HttpClientProperties.APACHE_SOCKET_TIMEOUT_MS, millis("request-timeout"));
    offer.accept("signer.uri", own("signer.uri"));
    offer.accept("signer.endpoint", own("signer.endpoint"));
    offer.accept(
        S3FileIOProperties.REMOTE_SIGNING_ENABLED,
        own("signer").map(signer -> Boolean.toString(signer.equals("S3V4RestSigner"))));
    if (hasOwnEndpoint()) {
      java.putIfAbsent(
          S3FileIOProperties.PATH_STYLE_ACCESS,
          Boolean.toString(!isOn("force-virtual-addressing")));

    } else if (setting("region").isEmpty() || isOn("resolve-region")) {
      java.putIfAbsent(S3FileIOProperties.CROSS_REGION_ACCESS_ENABLED, "true");
    }
    return java;
  }

  private boolean isOn(String key) {
    return Switches.isOn(own(key).orElse(null));
  }

  private Optional<String> millis(String keyOfSeconds) {
    return own(keyOfSeconds)
        .map(seconds -> Long.toString(Math.round(1000 * Double.parseDouble(seconds))));
  }

  /** Where it is empty, the SDK asks the EC2 instance. S3 finds a bucket from any region. */
  private Optional<String> region() {
    return setting("region")
        .or(SdkSystemSetting.AWS_REGION::getStringValue)
        .or(() -> Optional.ofNullable(System.getenv("AWS_DEFAULT_REGION")))
        .or(
            () ->
                ProfileFile.defaultProfileFile()
                    .profile(
                        setting("profile-name")
                            .orElseGet(ProfileFileSystemSetting.AWS_PROFILE::getStringValueOrThrow))
                    .flatMap(profile -> profile.property(ProfileProperty.REGION)))
        .or(() -> Optional.of("us-east-1").filter(any -> name.equals("s3") || hasOwnEndpoint()));
  }

  /** Empty where Iceberg's own choice holds: a provider class, vended or the SDK's default. */
  Optional<AwsCredentialsProvider> credentials() {
    if (isOn("anonymous")) {
      return Optional.of(AnonymousCredentialsProvider.create());
    }
    if (given.containsKey(AwsClientProperties.CLIENT_CREDENTIALS_PROVIDER)
        || given.containsKey(AwsClientProperties.REFRESH_CREDENTIALS_ENDPOINT)) {
      return Optional.empty();
    }
    Optional<AwsCredentialsProvider> base =
        keys()
            .or(() -> new AwsService("client", given).keys())
            .or(() -> setting("profile-name").map(ProfileCredentialsProvider::create));
    return setting("role-arn").map(role -> assume(role, base)).or(() -> base);
  }

  private Optional<AwsCredentialsProvider> keys() {
    Optional<String> id = own("access-key-id");
    Optional<String> secret = own("secret-access-key");
    if (id.isPresent() != secret.isPresent()) {
      throw new IllegalArgumentException(
          name + ".access-key-id and " + name + ".secret-access-key go together; give both");
    }
    Optional<String> token = own("session-token");
    return id.map(
        key ->
            StaticCredentialsProvider.create(
                token.isPresent()
                    ? AwsSessionCredentials.create(key, secret.orElseThrow(), token.get())
                    : AwsBasicCredentials.create(key, secret.orElseThrow())));
  }

  private AwsCredentialsProvider assume(String role, Optional<AwsCredentialsProvider> base) {
    StsClientBuilder sts = StsClient.builder();
    region().map(Region::of).ifPresent(sts::region);
    base.ifPresent(sts::credentialsProvider);
    new HttpClientProperties(properties()).applyHttpClientConfigurations(sts);
    return StsAssumeRoleCredentialsProvider.builder()
        .stsClient(sts.build())
        .refreshRequest(
            request ->
                request
                    .roleArn(role)
                    .roleSessionName(setting("role-session-name").orElse("dovetail")))
        .build();
  }
}

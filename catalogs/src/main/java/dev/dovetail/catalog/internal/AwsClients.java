package dev.dovetail.catalog.internal;

import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.aws.AwsClientFactories;
import org.apache.iceberg.aws.AwsClientFactory;
import org.apache.iceberg.aws.AwsClientProperties;
import org.apache.iceberg.aws.AwsProperties;
import org.apache.iceberg.aws.HttpClientProperties;
import org.apache.iceberg.aws.s3.S3FileIOProperties;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.glue.GlueClient;
import software.amazon.awssdk.services.glue.GlueClientBuilder;
import software.amazon.awssdk.services.kms.KmsClient;
import software.amazon.awssdk.services.s3.S3AsyncClient;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/**
 * Iceberg's AWS clients, with pyiceberg's settings. Those give each service a region and
 * credentials of its own, which Iceberg's properties cannot say.
 */
public final class AwsClients implements AwsClientFactory {
  private Map<String, String> given = Map.of();

  @Override
  public void initialize(Map<String, String> properties) {
    given = new HashMap<>(properties);
    given.remove(AwsProperties.CLIENT_FACTORY);
  }

  @Override
  public S3Client s3() {
    AwsService service = new AwsService("s3", given);
    Map<String, String> properties = service.properties();
    AwsClientProperties client = new AwsClientProperties(properties);
    S3FileIOProperties s3 = new S3FileIOProperties(properties);
    S3ClientBuilder builder = S3Client.builder();
    client.applyClientRegionConfiguration(builder);
    new HttpClientProperties(properties).applyHttpClientConfigurations(builder);
    s3.applyEndpointConfigurations(builder);
    s3.applyServiceConfigurations(builder);
    s3.applyCredentialConfigurations(client, builder);
    s3.applySignerConfiguration(builder);
    s3.applyS3AccessGrantsConfigurations(builder);
    s3.applyUserAgentConfigurations(builder);
    s3.applyRetryConfigurations(builder);
    if (!s3.isRemoteSigningEnabled()) {
      service.credentials().ifPresent(builder::credentialsProvider);
    }
    if (service.hasOwnEndpoint()) {
      builder.overrideConfiguration(
          builder.overrideConfiguration().toBuilder()
              .addExecutionInterceptor(new Md5Deletes())
              .build());
      // Many stores that speak S3 refuse the checksum trailers that the SDK sends by default.
      builder
          .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
          .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED);
    }
    client.applyLegacyMd5Plugin(builder);
    return builder.build();
  }

  @Override
  public GlueClient glue() {
    AwsService service = new AwsService("glue", given);
    Map<String, String> properties = service.properties();
    AwsClientProperties client = new AwsClientProperties(properties);
    GlueClientBuilder builder = GlueClient.builder();
    client.applyClientRegionConfiguration(builder);
    new HttpClientProperties(properties).applyHttpClientConfigurations(builder);
    new AwsProperties(properties).applyGlueEndpointConfigurations(builder);
    client.applyClientCredentialConfigurations(builder);
    client.applyRetryConfigurations(builder);
    service.credentials().ifPresent(builder::credentialsProvider);
    return builder.build();
  }

  @Override
  public S3AsyncClient s3Async() {
    return stock("s3").s3Async();
  }

  @Override
  public KmsClient kms() {
    return stock("kms").kms();
  }

  @Override
  public DynamoDbClient dynamo() {
    return stock("dynamodb").dynamo();
  }

  private AwsClientFactory stock(String service) {
    return AwsClientFactories.from(new AwsService(service, given).properties());
  }
}

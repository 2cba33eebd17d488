package dev.dovetail.catalog.internal;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.core.interceptor.SdkExecutionAttribute;
import software.amazon.awssdk.core.interceptor.SdkInternalExecutionAttribute;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.services.s3.model.DeleteObjectsRequest;
import software.amazon.awssdk.utils.Md5Utils;

/**
 * Has a bulk delete carry the MD5 that every S3 store takes. The SDK's own plugin adds it beside a
 * CRC32, which some stores refuse.
 */
final class Md5Deletes implements ExecutionInterceptor {
  @Override
  public void beforeExecution(Context.BeforeExecution context, ExecutionAttributes attributes) {
    if (context.request() instanceof DeleteObjectsRequest) {
      attributes.putAttribute(SdkInternalExecutionAttribute.HTTP_CHECKSUM, null);
      attributes.putAttribute(SdkExecutionAttribute.RESOLVED_CHECKSUM_SPECS, null);
    }
  }

  @Override
  public SdkHttpRequest modifyHttpRequest(
      Context.ModifyHttpRequest context, ExecutionAttributes attributes) {
    if (!(context.request() instanceof DeleteObjectsRequest)) {
      return context.httpRequest();
    }
    try (InputStream body =
        context.requestBody().orElseThrow().contentStreamProvider().newStream()) {
      return context.httpRequest().toBuilder()
          .putHeader("Content-MD5", Md5Utils.md5AsBase64(body))
          .build();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

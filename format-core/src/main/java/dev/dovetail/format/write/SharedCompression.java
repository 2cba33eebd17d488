package dev.dovetail.format.write;

import dev.dovetail.format.io.Bytes;
import dev.dovetail.format.meta.Compression;
import dev.dovetail.format.meta.PageHeader;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A page that is compressed by whichever thread gets to it first: a spare one, or its chunk's. */
final class SharedCompression {
  private final Compression compression;
  private final PageHeader header;
  private final AtomicReference<byte[]> unclaimed;
  private final CompletableFuture<FramedPage> page = new CompletableFuture<>();

  SharedCompression(Compression compression, PageHeader header, Bytes body) {
    this.compression = compression;
    this.header = header;
    this.unclaimed = new AtomicReference<>(body.copy());
  }

  void runIfUnclaimed(Workspace work) {
    byte[] body = unclaimed.getAndSet(null);
    if (body != null) {
      try {
        page.complete(work.framer.compress(compression, header, Bytes.of(body)));
      } catch (IOException | RuntimeException | Error failure) {
        page.completeExceptionally(failure);
      }
    }
  }

  boolean isDone() {
    return page.isDone();
  }

  @Nullable FramedPage ifFramed() {
    return page.isDone() && !page.isCompletedExceptionally() ? page.join() : null;
  }

  FramedPage await(Workspace work) throws IOException {
    runIfUnclaimed(work);
    Throwable failure = page.handle((framed, thrown) -> thrown).join();
    if (failure instanceof IOException io) {
      throw io;
    }
    if (failure instanceof Error error) {
      throw error;
    }
    return page.join();
  }
}

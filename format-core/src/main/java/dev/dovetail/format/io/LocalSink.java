package dev.dovetail.format.io;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Writes a local file, and has the disk catch up in the background so that little is left to sync.
 */
final class LocalSink implements ByteSink {
  private static final int BUFFER_BYTES = 256 << 10;
  private static final long BYTES_BETWEEN_SYNCS = 16 << 20;

  private final FileChannel channel;
  private final Path folder;
  private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);
  private CompletableFuture<@Nullable IOException> sync = CompletableFuture.completedFuture(null);
  private long unsynced;

  LocalSink(FileChannel channel, Path folder) {
    this.channel = channel;
    this.folder = folder;
  }

  @Override
  public void write(Bytes bytes) throws IOException {
    if (bytes.length() < BUFFER_BYTES / 8) {
      if (bytes.length() > buffer.remaining()) {
        flush();
      }
      buffer.put(bytes.array(), bytes.offset(), bytes.length());
      return;
    }
    flush();
    for (int at = bytes.offset(); at < bytes.end(); at += BUFFER_BYTES) {
      writeFully(ByteBuffer.wrap(bytes.array(), at, Math.min(BUFFER_BYTES, bytes.end() - at)));
    }
  }

  @Override
  public void copy(ByteSource source, ByteRange range) throws IOException {
    flush();
    if (source.transferTo(range, channel)) {
      wrote(range.length());
    } else {
      ByteSink.super.copy(source, range);
    }
  }

  private void flush() throws IOException {
    writeFully(buffer.flip());
    buffer.clear();
  }

  private void writeFully(ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      wrote(channel.write(bytes));
    }
  }

  private void wrote(long count) throws IOException {
    unsynced += count;
    if (unsynced >= BYTES_BETWEEN_SYNCS && sync.isDone()) {
      awaitSync();
      unsynced = 0;
      sync =
          CompletableFuture.supplyAsync(
              this::trySync, task -> new Thread(task, "dovetail-sync").start());
    }
  }

  private @Nullable IOException trySync() {
    try {
      channel.force(false);
      return null;
    } catch (IOException e) {
      return e;
    }
  }

  /** The system reports a failed write-back only once, so the background's failure must be kept. */
  private void awaitSync() throws IOException {
    IOException failure = sync.join();
    if (failure != null) {
      throw failure;
    }
  }

  @Override
  public void finish() throws IOException {
    flush();
    channel.force(true);
    awaitSync();
    channel.close();
    LocalTargetFile.syncFolder(folder);
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}

package dev.dovetail.format.io;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Writes a local file, and has the disk catch up in the background so that little is left to sync.
 */
final class LocalSink implements ByteSink {
  /** Small enough for the bytes to stay in the processor's cache until they are written. */
  private static final int STEP = 256 << 10;

  private static final long BYTES_BETWEEN_SYNCS = 32 << 20;

  /** Only a collection frees a native buffer, so thousands of outputs share a few. */
  private static final Queue<ByteBuffer> SPARE_BUFFERS = new ArrayBlockingQueue<>(16);

  /**
   * A transfer can swallow a write's error. These repeat it at the next write or at the sync; NFS
   * reports a failed write-back only once.
   */
  private static final Set<String> OWN_DISKS =
      Set.of("ext4", "xfs", "btrfs", "zfs", "f2fs", "tmpfs", "overlay", "apfs");

  private final FileChannel channel;
  private final Path folder;
  private final ByteBuffer buffer = takeBuffer();
  private @Nullable Boolean takesTransfers;
  private boolean closed;
  private CompletableFuture<@Nullable IOException> sync = CompletableFuture.completedFuture(null);

  /** Where the buffered bytes go. */
  private long position;

  private long synced;

  LocalSink(FileChannel channel, Path folder) {
    this.channel = channel;
    this.folder = folder;
  }

  private static ByteBuffer takeBuffer() {
    ByteBuffer spare = SPARE_BUFFERS.poll();
    return spare == null ? ByteBuffer.allocateDirect(STEP) : spare.clear();
  }

  /** The buffer may be another file's by now. */
  private void requireOpen() throws IOException {
    if (closed) {
      throw new ClosedChannelException();
    }
  }

  @Override
  public void write(Bytes bytes) throws IOException {
    requireOpen();
    for (int at = bytes.offset(); at < bytes.end(); ) {
      int count = Math.min(buffer.remaining(), bytes.end() - at);
      buffer.put(bytes.array(), at, count);
      at += count;
      if (!buffer.hasRemaining()) {
        flush();
      }
    }
  }

  @Override
  public void copy(ByteSource source, ByteRange range) throws IOException {
    requireOpen();
    long at = range.offset();
    for (long moved = 1; moved > 0 && range.end() - at >= STEP && takesTransfers(); at += moved) {
      flush();
      ByteRange part = new ByteRange(at, Math.min(BYTES_BETWEEN_SYNCS, range.end() - at));
      moved = source.transfer(part, channel, position);
      advance(moved);
    }
    ByteSink.super.copy(source, new ByteRange(at, range.end() - at));
  }

  private boolean takesTransfers() {
    if (takesTransfers == null) {
      try {
        takesTransfers = OWN_DISKS.contains(Files.getFileStore(folder).type());
      } catch (IOException mountNotListed) {
        takesTransfers = false;
      }
    }
    return takesTransfers;
  }

  private void flush() throws IOException {
    int count = buffer.position();
    drain();
    advance(count);
  }

  private void drain() throws IOException {
    buffer.flip();
    while (buffer.hasRemaining()) {
      channel.write(buffer, position + buffer.position());
    }
    buffer.clear();
  }

  private void advance(long count) throws IOException {
    position += count;
    if (position - synced >= BYTES_BETWEEN_SYNCS && sync.isDone()) {
      // The system reports a failed write-back only once, so no sync's outcome may be dropped.
      awaitSync();
      synced = position;
      sync =
          CompletableFuture.supplyAsync(
              this::trySync, task -> new Thread(task, "dovetail-disk").start());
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

  private void awaitSync() throws IOException {
    IOException failure = sync.join();
    if (failure != null) {
      throw failure;
    }
  }

  @Override
  public void finish() throws IOException {
    requireOpen();
    drain();
    channel.force(true);
    awaitSync();
    close();
    LocalTargetFile.syncFolder(folder);
  }

  @Override
  public void close() throws IOException {
    if (!closed) {
      closed = true;
      SPARE_BUFFERS.offer(buffer);
      channel.close();
    }
  }
}

package dev.dovetail.format.io;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a local file, and has the disk catch up in the background so that little is left to sync.
 */
final class LocalSink implements ByteSink {
  /** Small enough for the bytes to stay in the processor's cache between a read and a write. */
  private static final int STEP = 256 << 10;

  private static final long SHARED_COPY = 4 << 20;
  private static final long BYTES_BETWEEN_SYNCS = 32 << 20;

  /** Only a collection frees a native buffer, so thousands of outputs share a few. */
  private static final Queue<ByteBuffer> SPARE_BUFFERS = new ArrayBlockingQueue<>(16);

  private interface Action {
    void run() throws IOException;
  }

  private final FileChannel channel;
  private final Path folder;
  private final ByteBuffer buffer = takeBuffer();
  private @Nullable ByteBuffer secondBuffer;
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

  /**
   * Writes to one file take turns in the kernel, but a read can run beside them. Two threads that
   * each read and then write were measured to take 0.7 of the time of {@code transferTo}.
   */
  @Override
  public void copy(ByteSource source, ByteRange range) throws IOException {
    requireOpen();
    flush();
    for (long at = range.offset(); at < range.end(); at += BYTES_BETWEEN_SYNCS) {
      ByteRange part = new ByteRange(at, Math.min(BYTES_BETWEEN_SYNCS, range.end() - at));
      // Steps end on multiples of their size, since the kernel pays extra for a partial page.
      AtomicLong next = new AtomicLong(-(position % STEP));
      if (part.length() < SHARED_COPY) {
        copySteps(source, part, next, buffer);
      } else {
        ByteBuffer second = secondBuffer == null ? takeBuffer() : secondBuffer;
        secondBuffer = second;
        CompletableFuture<@Nullable IOException> helper =
            inBackground(() -> copySteps(source, part, next, second));
        try {
          copySteps(source, part, next, buffer);
        } finally {
          await(helper);
        }
      }
      advance(part.length());
    }
  }

  private void copySteps(ByteSource source, ByteRange range, AtomicLong next, ByteBuffer through)
      throws IOException {
    for (long step; (step = next.getAndAdd(STEP)) < range.length(); ) {
      long from = Math.max(0, step);
      source.read(
          range.offset() + from,
          through.limit((int) (Math.min(step + STEP, range.length()) - from)));
      drain(through, position + from);
    }
  }

  private void flush() throws IOException {
    int count = buffer.position();
    drain(buffer, position);
    advance(count);
  }

  private void drain(ByteBuffer bytes, long at) throws IOException {
    bytes.flip();
    while (bytes.hasRemaining()) {
      channel.write(bytes, at + bytes.position());
    }
    bytes.clear();
  }

  private void advance(long count) throws IOException {
    position += count;
    if (position - synced >= BYTES_BETWEEN_SYNCS && sync.isDone()) {
      // The system reports a failed write-back only once, so no sync's outcome may be dropped.
      await(sync);
      synced = position;
      sync = inBackground(() -> channel.force(false));
    }
  }

  private static CompletableFuture<@Nullable IOException> inBackground(Action action) {
    return CompletableFuture.supplyAsync(
        () -> {
          try {
            action.run();
            return null;
          } catch (IOException e) {
            return e;
          }
        },
        task -> new Thread(task, "dovetail-disk").start());
  }

  private static void await(CompletableFuture<@Nullable IOException> action) throws IOException {
    IOException failure = action.join();
    if (failure != null) {
      throw failure;
    }
  }

  @Override
  public void finish() throws IOException {
    requireOpen();
    drain(buffer, position);
    channel.force(true);
    await(sync);
    close();
    LocalTargetFile.syncFolder(folder);
  }

  @Override
  public void close() throws IOException {
    if (!closed) {
      closed = true;
      Stream.of(buffer, secondBuffer).filter(Objects::nonNull).forEach(SPARE_BUFFERS::offer);
      channel.close();
    }
  }
}

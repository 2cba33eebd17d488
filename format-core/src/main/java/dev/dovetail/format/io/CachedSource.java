package dev.dovetail.format.io;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A file of which some ranges are held in memory. It opens the file only for reads outside them,
 * and may be read again after {@link #close}, which just gives the handle back.
 */
public final class CachedSource implements ByteSource {
  private static final long LOCAL_GAP = 1 << 20;
  private static final long REMOTE_GAP = 8 << 20;
  private static final long LARGEST_REQUEST = 1 << 30;

  private record Block(ByteRange range, byte[] bytes) {}

  private final SourceFile file;
  private volatile List<Block> blocks = List.of();
  private @Nullable ByteSource handle;

  public CachedSource(SourceFile file) {
    this.file = file;
  }

  /** A source that starts with what this one holds, and has its own handle. */
  public CachedSource fork() {
    CachedSource fork = new CachedSource(file);
    fork.blocks = blocks;
    return fork;
  }

  public long cachedBytes() {
    long total = 0;
    for (Block block : blocks) {
      total += block.bytes.length;
    }
    return total;
  }

  /** Loads ranges in few requests, reading through gaps where that is cheaper than asking twice. */
  public void prefetchWithGaps(List<ByteRange> ranges) throws IOException {
    prefetch(ranges, file.isLocal() ? LOCAL_GAP : REMOTE_GAP);
  }

  /** Loads ranges, one request for each run of adjacent ones, and no byte between them. */
  public void prefetch(List<ByteRange> ranges) throws IOException {
    prefetch(ranges, 0);
  }

  private synchronized void prefetch(List<ByteRange> ranges, long gapAllowance) throws IOException {
    List<ByteRange> missing = new ArrayList<>();
    for (ByteRange range : ranges) {
      if (range.length() <= LARGEST_REQUEST && !holds(range)) {
        missing.add(range);
      }
    }
    missing.sort(Comparator.comparingLong(ByteRange::offset));
    List<Block> loaded = new ArrayList<>(blocks);
    long allowance = gapAllowance;
    for (int i = 0; i < missing.size(); ) {
      long start = missing.get(i).offset();
      long end = missing.get(i).end();
      for (i++; i < missing.size(); i++) {
        long gap = Math.max(0, missing.get(i).offset() - end);
        if (gap > allowance || missing.get(i).end() - start > LARGEST_REQUEST) {
          break;
        }
        allowance -= gap;
        end = Math.max(end, missing.get(i).end());
      }
      byte[] bytes = new byte[(int) (end - start)];
      handle().read(start, bytes, 0, bytes.length);
      loaded.add(new Block(new ByteRange(start, bytes.length), bytes));
    }
    blocks = loaded;
  }

  public boolean holds(ByteRange range) {
    return range.length() == 0 || cached(range.offset(), range.length()) != null;
  }

  /** A lasting view of a range, or null if it is not in memory. */
  public @Nullable Bytes cached(long position, long length) {
    for (Block block : blocks) {
      if (block.range.contains(position, length)) {
        return new Bytes(block.bytes, (int) (position - block.range.offset()), (int) length);
      }
    }
    return null;
  }

  /**
   * A view of a range: of the cache if it is there, else of {@code scratch}, which is overwritten.
   */
  public Bytes read(long position, int length, ByteBuilder scratch) throws IOException {
    Bytes cached = cached(position, length);
    if (cached != null) {
      return cached;
    }
    read(position, scratch.clear().reserve(length), 0, length);
    scratch.resize(length);
    return scratch.view();
  }

  @Override
  public void read(long position, byte[] into, int offset, int length) throws IOException {
    Bytes cached = cached(position, length);
    if (cached == null) {
      handle().read(position, into, offset, length);
    } else {
      System.arraycopy(cached.array(), cached.offset(), into, offset, length);
    }
  }

  @Override
  public void read(long position, ByteBuffer into) throws IOException {
    handle().read(position, into);
  }

  private synchronized ByteSource handle() throws IOException {
    if (handle == null) {
      handle = file.open();
    }
    return handle;
  }

  @Override
  public synchronized void close() throws IOException {
    ByteSource open = handle;
    handle = null;
    if (open != null) {
      open.close();
    }
  }
}

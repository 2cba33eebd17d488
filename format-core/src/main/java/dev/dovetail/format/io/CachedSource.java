package dev.dovetail.format.io;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A file of which some ranges are held in memory. It opens the file only for reads outside them,
 * and may be read again after {@link #close}, which just gives the handle back.
 */
public final class CachedSource implements ByteSource {
  private static final long LEAST_GAP = 64 << 10;
  private static final long MOST_GAP = 16 << 20;
  private static final long GAP_PER_BYTE = 256;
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
    long wanted = 0;
    for (ByteRange range : ranges) {
      wanted += range.length();
    }
    prefetch(
        ranges, file.isLocal() ? LEAST_GAP : Math.min(MOST_GAP, LEAST_GAP + GAP_PER_BYTE * wanted));
  }

  /** Loads ranges, one request for each run of adjacent ones, and no byte between them. */
  public void prefetch(List<ByteRange> ranges) throws IOException {
    prefetch(ranges, 0);
  }

  private synchronized void prefetch(List<ByteRange> ranges, long gapAllowance) throws IOException {
    List<ByteRange> runs = missingRuns(ranges);
    List<Block> loaded = new ArrayList<>(blocks);
    long allowance = gapAllowance;
    for (int first = 0, next; first < runs.size(); first = next) {
      long start = runs.get(first).offset();
      for (next = first + 1; next < runs.size(); next++) {
        long gap = runs.get(next).offset() - runs.get(next - 1).end();
        if (gap <= 0 || gap > allowance || runs.get(next).end() - start > LARGEST_REQUEST) {
          break;
        }
        allowance -= gap;
      }
      byte[] bytes = new byte[(int) (runs.get(next - 1).end() - start)];
      handle().read(start, bytes, 0, bytes.length);
      for (ByteRange run : runs.subList(first, next)) {
        // The gaps are not kept: thousands of row groups would each hold the others' indexes.
        loaded.add(
            new Block(
                run,
                next == first + 1
                    ? bytes
                    : Bytes.of(bytes)
                        .slice((int) (run.offset() - start), (int) run.length())
                        .copy()));
      }
    }
    blocks = loaded;
  }

  /** The ranges that are not in memory, in order, with adjacent ones joined. */
  private List<ByteRange> missingRuns(List<ByteRange> ranges) {
    List<ByteRange> sorted = new ArrayList<>(ranges);
    sorted.sort(Comparator.comparingLong(ByteRange::offset));
    List<ByteRange> runs = new ArrayList<>();
    for (ByteRange range : sorted) {
      if (range.length() > LARGEST_REQUEST || holds(range)) {
        continue;
      }
      ByteRange last = runs.isEmpty() ? null : runs.get(runs.size() - 1);
      if (last != null
          && range.offset() <= last.end()
          && range.end() - last.offset() <= LARGEST_REQUEST) {
        runs.set(
            runs.size() - 1,
            new ByteRange(last.offset(), Math.max(last.end(), range.end()) - last.offset()));
      } else {
        runs.add(range);
      }
    }
    return runs;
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
  public long transfer(ByteRange range, FileChannel target, long targetSize) throws IOException {
    return handle().transfer(range, target, targetSize);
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

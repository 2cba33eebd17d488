package dev.dovetail.verify.internal;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;
import org.apache.parquet.io.api.Binary;

/** Gives each row a 64-bit hash of all its columns, which stays the same wherever the row moves. */
final class RowHashes {
  /** Hears of each row in order, on the caller's thread. */
  interface Listener {
    void row(long hash, StoredRowGroup group, long row);
  }

  private final List<Leaf> columns;
  private final boolean widened;
  private final Workers workers;

  RowHashes(List<Leaf> columns, boolean widened, Workers workers) {
    this.columns = columns;
    this.widened = widened;
    this.workers = workers;
  }

  /** Returns, for each column, a hash of its cells that ignores which rows they are in. */
  long[] scan(RowGroups groups, Listener listener) throws IOException {
    long[] columnSums = new long[columns.size()];
    for (List<Slice> batch = nextBatch(groups); !batch.isEmpty(); batch = nextBatch(groups)) {
      List<AtomicLongArray> rowSums = new ArrayList<>();
      List<Callable<Long>> tasks = new ArrayList<>();
      for (Slice slice : batch) {
        AtomicLongArray sums = new AtomicLongArray((int) slice.rows());
        rowSums.add(sums);
        IntStream.range(0, columns.size())
            .forEach(column -> tasks.add(() -> addColumn(slice, column, sums)));
      }
      List<Long> sums = workers.run(tasks);
      for (int task = 0; task < sums.size(); task++) {
        columnSums[task % columns.size()] += sums.get(task);
      }
      for (int i = 0; i < batch.size(); i++) {
        Slice slice = batch.get(i);
        for (int row = 0; row < slice.rows(); row++) {
          // Without this last mix, cells could trade rows and leave the sum over rows unchanged.
          listener.row(mix(rowSums.get(i).get(row)), slice.group(), slice.from() + row);
        }
      }
    }
    return columnSums;
  }

  private List<Slice> nextBatch(RowGroups groups) throws IOException {
    List<Slice> batch = new ArrayList<>();
    long room = workers.rowsPerBatch();
    for (Slice rest = groups.peek(); rest != null; rest = groups.peek()) {
      if (!batch.isEmpty()
          && (rest.rows() > room || batch.size() * columns.size() >= workers.tasksPerBatch())) {
        break;
      }
      long rows = Math.min(room, rest.rows());
      batch.add(groups.take(rows));
      room -= rows;
    }
    return batch;
  }

  private long addColumn(Slice slice, int column, AtomicLongArray rowSums) throws IOException {
    Cursor cursor = new Cursor(slice, columns.get(column));
    String type = widened ? cursor.type().family() : cursor.type().name();
    long typeHash = hash(0, Binary.fromString(type));
    long columnHash = mix(column + 1L);
    long sum = 0;
    for (int row = 0; row < slice.rows(); row++) {
      long cell = columnHash;
      do {
        cell = mix(cell ^ (((long) cursor.repetition() << Integer.SIZE) | cursor.depth()));
        if (cursor.hasValue()) {
          Binary bytes = cursor.bytes();
          cell = mix(cell ^ typeHash);
          cell =
              bytes != null
                  ? hash(cell, bytes)
                  : mix(cell ^ (widened ? cursor.widenedNumber() : cursor.number()));
        }
        cursor.next();
      } while (cursor.repetition() != 0);
      rowSums.addAndGet(row, cell);
      sum += cell;
    }
    return sum;
  }

  private static long hash(long seed, Binary value) {
    ByteBuffer bytes = value.toByteBuffer().slice();
    long hash = mix(seed ^ bytes.remaining());
    while (bytes.remaining() >= Long.BYTES) {
      hash = mix(hash ^ bytes.getLong());
    }
    long tail = 0;
    while (bytes.hasRemaining()) {
      tail = (tail << Byte.SIZE) | (bytes.get() & 0xff);
    }
    return mix(hash ^ tail);
  }

  /** SplitMix64's step: a bijection in which each input bit affects every output bit. */
  private static long mix(long value) {
    long z = value + 0x9e3779b97f4a7c15L;
    z = (z ^ (z >>> 30)) * 0xbf58476d1ce4e5b9L;
    z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
    return z ^ (z >>> 31);
  }
}

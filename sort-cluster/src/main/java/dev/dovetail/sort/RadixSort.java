package dev.dovetail.sort;

import dev.dovetail.format.order.Parallelism;
import dev.dovetail.format.order.Search;
import dev.dovetail.format.order.Shares;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;

/**
 * A stable sort of numbered items. It sorts by the first digit, and then each run of ties by the
 * next. An item is one {@code long}: its present digit above its number.
 */
final class RadixSort {
  private static final int INDEX_BITS = 31;
  private static final int MOST_BITS_PER_PASS = 11;

  /** Below this, clearing the counts costs more than comparing. */
  private static final int LEAST_COUNTED = 384;

  private static final int PIECES_PER_THREAD = 8;

  /** Items that are equal in all digits before a depth. */
  private record Ties(int from, int to, int depth) {}

  private final long[] items;
  private final long[] spare;
  private final Digits digits;
  private final Parallelism parallelism;

  /** Those that are long enough for all threads to work on together. */
  private final Queue<Ties> longTies = new ConcurrentLinkedQueue<>();

  private RadixSort(int count, Digits digits, Parallelism parallelism) {
    this.items = new long[count];
    this.spare = new long[count < LEAST_COUNTED ? 0 : count];
    this.digits = digits;
    this.parallelism = parallelism;
  }

  static long item(long digit, int index) {
    return digit << INDEX_BITS | index;
  }

  static int index(long item) {
    return (int) item & Integer.MAX_VALUE;
  }

  private static long digit(long item) {
    return item >>> INDEX_BITS;
  }

  /** The numbers of {@code count} items, in order. */
  static int[] order(int count, Digits digits, Parallelism parallelism) {
    if (count < 2 || digits.start() == Digits.END) {
      return IntStream.range(0, count).toArray();
    }
    return new RadixSort(count, digits, parallelism).run();
  }

  private int[] run() {
    Shares all = new Shares(0, items.length, parallelism);
    all.run(
        (share, from, to) -> {
          for (int i = from; i < to; i++) {
            items[i] = i;
          }
        });
    longTies.add(new Ties(0, items.length, digits.start()));
    for (Ties ties; (ties = longTies.poll()) != null; ) {
      int depth = sortByDigit(ties, parallelism);
      if (!digits.isLast(depth)) {
        int[] starts = pieces(ties);
        (starts.length > 2 ? parallelism : Parallelism.NONE)
            .run(starts.length - 1, piece -> breakTies(starts[piece], starts[piece + 1], depth));
      }
    }
    int[] order = new int[items.length];
    all.run(
        (share, from, to) -> {
          for (int i = from; i < to; i++) {
            order[i] = index(items[i]);
          }
        });
    return order;
  }

  /** Divides sorted items among the threads, without parting equal ones. */
  private int[] pieces(Ties sorted) {
    int length = sorted.to - sorted.from;
    int count = length < 2 * Shares.LEAST_SHARE ? 1 : PIECES_PER_THREAD * parallelism.threads();
    int[] starts = new int[count + 1];
    starts[count] = sorted.to;
    for (int piece = 0; piece < count; piece++) {
      int even = sorted.from + (int) ((long) length * piece / count);
      starts[piece] = Search.first(sorted.from, even, i -> digit(items[i]) == digit(items[even]));
    }
    return starts;
  }

  /** Finishes items that are sorted by one digit. Long values would overflow a recursion. */
  private void breakTies(int from, int to, int depth) {
    Deque<Ties> left = new ArrayDeque<>();
    for (int at = from; at < to; ) {
      at = pushTies(at, to, depth, left);
      for (Ties ties; (ties = left.poll()) != null; ) {
        int sortedAt = sortByDigit(ties, Parallelism.NONE);
        for (int i = ties.from; i < ties.to && !digits.isLast(sortedAt); ) {
          i = pushTies(i, ties.to, sortedAt, left);
        }
      }
    }
  }

  /** Notes the run of equal digits that starts at a position, and returns where it ends. */
  private int pushTies(int from, int to, int depth, Deque<Ties> left) {
    long digit = digit(items[from]);
    int end = from + 1;
    while (end < to && digit(items[end]) == digit) {
      end++;
    }
    int next = end - from > 1 ? digits.next(depth, digit) : Digits.END;
    if (next != Digits.END && end - from > Math.max(2 * Shares.LEAST_SHARE, items.length / 16)) {
      longTies.add(new Ties(from, end, next));
    } else if (next != Digits.END) {
      left.push(new Ties(from, end, next));
    }
    return end;
  }

  /** Returns the depth of the digit that it sorted by. */
  private int sortByDigit(Ties ties, Parallelism threads) {
    int from = ties.from;
    int to = ties.to;
    int depth = digits.skipCommon(items, from, to, ties.depth);
    if (to - from < LEAST_COUNTED) {
      digits.load(items, from, to, depth);
      // Ties are in the order of their numbers, so comparing whole items keeps the sort stable.
      Arrays.sort(items, from, to);
      return depth;
    }
    Shares shares = new Shares(from, to, threads);
    shares.run((share, start, end) -> digits.load(items, start, end, depth));
    if (!isSorted(from, to)) {
      countingSort(shares, digits.bits(depth));
    }
    return depth;
  }

  private boolean isSorted(int from, int to) {
    for (int i = from + 1; i < to; i++) {
      if (items[i - 1] > items[i]) {
        return false;
      }
    }
    return true;
  }

  private void countingSort(Shares shares, int bits) {
    int length = shares.to() - shares.from();
    int widest = length < Shares.LEAST_SHARE ? Byte.SIZE : MOST_BITS_PER_PASS;
    int passes = (bits + widest - 1) / widest;
    int width = (bits + passes - 1) / passes;
    for (int pass = 0; pass < passes; pass++) {
      boolean even = pass % 2 == 0;
      distribute(
          shares, even ? items : spare, even ? spare : items, INDEX_BITS + pass * width, width);
    }
    if (passes % 2 == 1) {
      shares.run((share, from, to) -> System.arraycopy(spare, from, items, from, to - from));
    }
  }

  private static void distribute(Shares shares, long[] in, long[] out, int shift, int width) {
    int mask = (1 << width) - 1;
    int[][] places = new int[shares.count()][mask + 1];
    shares.run(
        (share, from, to) -> {
          int[] counts = places[share];
          for (int i = from; i < to; i++) {
            counts[(int) (in[i] >>> shift) & mask]++;
          }
        });
    for (int value = 0, next = shares.from(); value <= mask; value++) {
      for (int[] counts : places) {
        int count = counts[value];
        counts[value] = next;
        next += count;
      }
    }
    shares.run(
        (share, from, to) -> {
          int[] next = places[share];
          for (int i = from; i < to; i++) {
            long item = in[i];
            out[next[(int) (item >>> shift) & mask]++] = item;
          }
        });
  }
}

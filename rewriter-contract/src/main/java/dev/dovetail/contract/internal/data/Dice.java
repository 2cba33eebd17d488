package dev.dovetail.contract.internal.data;

import java.util.List;
import java.util.SplittableRandom;

/** A seeded source of choices. */
public final class Dice {
  private final SplittableRandom random;

  public Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  public int below(int bound) {
    return random.nextInt(bound);
  }

  public long between(long least, long most) {
    return random.nextLong(least, most + 1);
  }

  public long anyLong() {
    return random.nextLong();
  }

  public boolean oneIn(int count) {
    return below(count) == 0;
  }

  public byte[] bytes(int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }

  public <T> T from(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  @SafeVarargs
  public final <T> T oneOf(T... choices) {
    return choices[below(choices.length)];
  }
}

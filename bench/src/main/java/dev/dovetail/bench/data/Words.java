package dev.dovetail.bench.data;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;

/** A made-up vocabulary in which, as in a language, a few words are common and most are rare. */
final class Words {
  private static final int SIZE_BITS = 15;
  private static final String CONSONANTS = "bcdfghklmnprstvz";
  private static final String VOWELS = "aeiouaeiouaeé";
  private static final List<String> WORDS = vocabulary();

  private Words() {}

  /** One of the {@code 2^bits} most common words; each doubling of the rank is equally likely. */
  static String word(Random random, int bits) {
    return WORDS.get(random.nextInt(2 << random.nextInt(bits)));
  }

  static String phrase(Random random, int words, String separator) {
    StringJoiner phrase = new StringJoiner(separator);
    for (int i = 0; i < words; i++) {
      phrase.add(word(random, SIZE_BITS));
    }
    return phrase.toString();
  }

  private static List<String> vocabulary() {
    Random random = new Random(1);
    List<String> words = new ArrayList<>();
    while (words.size() < 1 << SIZE_BITS) {
      StringBuilder word = new StringBuilder();
      for (int syllables = 2 + random.nextInt(3); syllables > 0; syllables--) {
        word.append(CONSONANTS.charAt(random.nextInt(CONSONANTS.length())));
        word.append(VOWELS.charAt(random.nextInt(VOWELS.length())));
      }
      words.add(word.toString());
    }
    return List.copyOf(words);
  }
}

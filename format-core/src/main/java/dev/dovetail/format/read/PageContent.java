package dev.dovetail.format.read;

import dev.dovetail.format.io.Bytes;

/**
 * A page's decompressed bytes, valid until its reader opens another. The three parts lie inside the
 * body, without the lengths that a V1 page puts before its levels.
 */
public record PageContent(
    Bytes body, Bytes repetitionLevels, Bytes definitionLevels, Bytes values) {

  /** Everything in front of the values, as stored. */
  public Bytes levels() {
    return body.slice(0, body.length() - values.length());
  }
}

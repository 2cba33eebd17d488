package dev.dovetail.format.spi;

/** A rewriter's answer to a piece. Reasons are shown to users, and grouped by their text. */
public sealed interface Offer {
  /** The costs of the built-in tiers, to measure others by. */
  double COPY_COST = 1;

  double PAGE_COST = 10;
  double DECODE_COST = 100;

  String reason();

  /** The cost is for each byte of input, and counts only against other offers for the piece. */
  record Accept(double cost, String reason) implements Offer {}

  record Decline(String reason) implements Offer {}
}

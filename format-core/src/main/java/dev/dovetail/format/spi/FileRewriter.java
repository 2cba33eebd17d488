package dev.dovetail.format.spi;

import dev.dovetail.format.write.ChunkWriter;
import java.io.IOException;

/**
 * A way of turning pieces of input into an output chunk, found with {@link
 * java.util.ServiceLoader}. Each piece is offered to every rewriter, and the cheapest that accepts
 * it writes it. One instance serves all threads, so it keeps no state.
 */
public interface FileRewriter {
  /** The name for {@code --tiers} and reports. */
  String name();

  /** Must not read pages: a dry run asks too, with chunks that know only their footer. */
  Offer offer(Piece piece, ChunkPlan plan);

  /** Writes exactly the rows of an accepted piece. Other rewriters may have written before it. */
  void rewrite(Piece piece, ChunkWriter out) throws IOException;
}

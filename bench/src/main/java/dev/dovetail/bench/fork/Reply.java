package dev.dovetail.bench.fork;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.dovetail.bench.peer.Rewrite;

/** What became of a {@link Request}. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME)
@JsonSubTypes({
  @JsonSubTypes.Type(Reply.Timed.class),
  @JsonSubTypes.Type(Reply.Declined.class),
  @JsonSubTypes.Type(Reply.Failed.class)
})
public sealed interface Reply {
  /** The last run's output is still in place. */
  record Timed(Timing timing, Rewrite.Notes notes) implements Reply {}

  record Declined(String reason) implements Reply {}

  record Failed(String reason) implements Reply {}
}

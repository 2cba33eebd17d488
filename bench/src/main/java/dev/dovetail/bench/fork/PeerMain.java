package dev.dovetail.bench.fork;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.dovetail.bench.peer.DeclinedException;
import dev.dovetail.bench.peer.Peer;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.stream.Stream;
import org.openjdk.jmh.runner.RunnerException;

/** Answers each line of standard input with one of standard output. All else goes to the log. */
public final class PeerMain {
  private PeerMain() {}

  /** The one argument is the peer's class. */
  public static void main(String[] args) throws Exception {
    PrintStream replies = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    System.setOut(System.err);
    Peer peer = Class.forName(args[0]).asSubclass(Peer.class).getConstructor().newInstance();
    ObjectMapper json = new ObjectMapper();
    BufferedReader requests =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = requests.readLine()) != null; ) {
      replies.println(json.writeValueAsString(answer(peer, json.readValue(line, Request.class))));
    }
    // A peer's threads may outlive it.
    System.exit(0);
  }

  @SuppressWarnings("CatchAndPrintStackTrace") // Standard error is the peer's log.
  private static Reply answer(Peer peer, Request request) {
    try {
      // G1 then gives the last cell's heap back, so that it does not count towards this one's peak.
      System.gc();
      new Trial(peer, request.warmUp()).measure();
      return new Trial(peer, request.timed()).measure();
    } catch (DeclinedException e) {
      return new Reply.Declined(String.valueOf(e.getMessage()));
    } catch (Exception | LinkageError e) {
      e.printStackTrace();
      return new Reply.Failed(thrownByPeer(e).toString());
    }
  }

  /** JMH wraps what a benchmark throws in two exceptions of its own. */
  private static Throwable thrownByPeer(Throwable e) {
    return e instanceof RunnerException && e.getCause() != null
        ? Stream.of(e.getCause().getSuppressed()).findFirst().orElse(e)
        : e;
  }
}

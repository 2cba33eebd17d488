package dev.dovetail.stores;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Passes HTTP on to a port of the loopback interface. It notes requests, and can slow or cut them.
 */
final class Relay {
  private static final Pattern REQUEST_LINE = Pattern.compile("([A-Z]+ /\\S*) HTTP/1\\.1\r\n");
  private static final int LONGEST_LINE = 2048;
  private static final int BYTES_BEFORE_A_CUT = 2048;

  private final InetAddress loopback = InetAddress.getLoopbackAddress();
  private final ServerSocket listener = new ServerSocket(0, 1024, loopback);
  private final Queue<String> requests = new ConcurrentLinkedQueue<>();
  private final AtomicReference<Predicate<String>> cut = new AtomicReference<>();
  private final AtomicInteger waiting = new AtomicInteger();
  private final AtomicInteger mostWaiting = new AtomicInteger();
  private volatile long delayMillis;

  Relay(int target) throws IOException {
    inBackground(
        () -> {
          while (true) {
            Socket client = listener.accept();
            Socket server = new Socket(loopback, target);
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            AtomicLong allowed = new AtomicLong(Long.MAX_VALUE);
            inBackground(() -> passRequests(client, server, allowed));
            inBackground(() -> passAnswers(server, client, allowed));
          }
        });
  }

  int port() {
    return listener.getLocalPort();
  }

  /** Forgets the requests so far, and holds each later one back this long. */
  void reset(long millis) {
    delayMillis = millis;
    requests.clear();
    mostWaiting.set(0);
  }

  /** Such as {@code GET /bucket/key}. */
  List<String> requests() {
    return List.copyOf(requests);
  }

  /** The most requests that were held back at once. */
  int mostAtOnce() {
    return mostWaiting.get();
  }

  /** Breaks the connection within the answer to the next request that matches. */
  void cutOnce(Predicate<String> request) {
    cut.set(request);
  }

  private boolean passRequests(Socket client, Socket server, AtomicLong allowed)
      throws IOException, InterruptedException {
    try (client;
        server) {
      byte[] buffer = new byte[1 << 16];
      for (int count; (count = client.getInputStream().read(buffer)) > 0; ) {
        // A client waits for each answer, so a request always starts a read.
        Matcher line =
            REQUEST_LINE.matcher(
                new String(buffer, 0, Math.min(count, LONGEST_LINE), StandardCharsets.ISO_8859_1));
        if (line.lookingAt()) {
          hold(line.group(1), allowed);
        }
        server.getOutputStream().write(buffer, 0, count);
      }
      return true;
    }
  }

  private void hold(String request, AtomicLong allowed) throws InterruptedException {
    requests.add(request);
    Predicate<String> doomed = cut.get();
    if (doomed != null && doomed.test(request) && cut.compareAndSet(doomed, null)) {
      allowed.set(BYTES_BEFORE_A_CUT);
    }
    mostWaiting.accumulateAndGet(waiting.incrementAndGet(), Math::max);
    Thread.sleep(delayMillis);
    waiting.decrementAndGet();
  }

  private static boolean passAnswers(Socket server, Socket client, AtomicLong allowed)
      throws IOException {
    try (server;
        client) {
      byte[] buffer = new byte[1 << 16];
      for (int count; allowed.get() > 0 && (count = server.getInputStream().read(buffer)) > 0; ) {
        client.getOutputStream().write(buffer, 0, (int) Math.min(count, allowed.getAndAdd(-count)));
      }
      return true;
    }
  }

  /** A failure is a closed connection, which the other side sees. */
  private static void inBackground(Callable<Boolean> work) {
    Thread thread = new Thread(new FutureTask<>(work), "relay");
    thread.setDaemon(true);
    thread.start();
  }
}

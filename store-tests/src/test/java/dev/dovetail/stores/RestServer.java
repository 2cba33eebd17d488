package dev.dovetail.stores;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Collections;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.servlet.ServletContextHandler;
import org.eclipse.jetty.servlet.ServletHolder;
import org.eclipse.jetty.util.ssl.SslContextFactory;

/** Iceberg's own REST server for tests, on the loopback interface and in front of a catalog. */
final class RestServer implements AutoCloseable {
  private final Server server = new Server();
  private final ServerConnector connector;
  private final boolean secure;
  private final Queue<Map<String, String>> headers = new ConcurrentLinkedQueue<>();
  private volatile Map<String, String> defaults = Map.of();
  private volatile boolean refuses;

  RestServer(Catalog backend) throws IOException {
    this(backend, null);
  }

  /** With a context, it speaks TLS and asks for the client's certificate. */
  RestServer(Catalog backend, SSLContext tls) throws IOException {
    secure = tls != null;
    SslContextFactory.Server factory = new SslContextFactory.Server();
    factory.setSslContext(tls);
    factory.setNeedClientAuth(true);
    connector = secure ? new ServerConnector(server, factory) : new ServerConnector(server);
    connector.setHost("127.0.0.1");
    server.addConnector(connector);
    ServletContextHandler context = new ServletContextHandler();
    context.addServlet(new ServletHolder(new Servlet(backend)), "/*");
    server.setHandler(context);
    try {
      server.start();
    } catch (Exception e) {
      throw new IOException(e);
    }
  }

  String uri() {
    return (secure ? "https" : "http") + "://127.0.0.1:" + connector.getLocalPort();
  }

  /** Settings that it hands to clients, such as the store's endpoint and credentials. */
  void offer(Map<String, String> settings) {
    defaults = settings;
  }

  /** From now on it answers 401, and quotes what it was sent, as careless servers do. */
  void refuseAll() {
    refuses = true;
  }

  /** The last value that any request gave a header. */
  String header(String name) {
    return headers.stream()
        .flatMap(request -> Stream.ofNullable(request.get(name)))
        .reduce((earlier, later) -> later)
        .orElse(null);
  }

  private final class Servlet extends RESTCatalogServlet {
    Servlet(Catalog backend) {
      super(new RESTCatalogAdapter(backend));
    }

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response)
        throws IOException, ServletException {
      Map<String, String> sent = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
      Collections.list(request.getHeaderNames())
          .forEach(name -> sent.put(name, request.getHeader(name)));
      headers.add(sent);
      ObjectNode answer = new ObjectMapper().createObjectNode();
      if (refuses) {
        String body = request.getReader().lines().collect(Collectors.joining());
        response.setStatus(401);
        answer
            .putObject("error")
            .put("message", "not for " + sent + " " + body)
            .put("type", "NotAuthorizedException")
            .put("code", 401);
      } else if (request.getRequestURI().equals("/v1/config") && !defaults.isEmpty()) {
        defaults.forEach(answer.putObject("defaults")::put);
      } else {
        super.service(request, response);
        return;
      }
      response.getWriter().print(answer);
    }
  }

  @Override
  public void close() throws IOException {
    try {
      server.stop();
    } catch (Exception e) {
      throw new IOException(e);
    }
  }
}

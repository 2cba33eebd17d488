package dev.dovetail.stores;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;

/**
 * A stand-in for Glue on the loopback interface. It knows one table, and the two calls of a commit.
 */
final class GlueServer implements AutoCloseable {
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final ObjectMapper json = new ObjectMapper();
  private volatile JsonNode parameters;
  private volatile String authorization;

  GlueServer(String metadataLocation) throws IOException {
    parameters =
        json.valueToTree(Map.of("table_type", "ICEBERG", "metadata_location", metadataLocation));
    server.createContext("/", this::answer);
    server.start();
  }

  String endpoint() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  String metadataLocation() {
    return parameters.get("metadata_location").textValue();
  }

  String lastAuthorization() {
    return authorization;
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      authorization = exchange.getRequestHeaders().getFirst("Authorization");
      JsonNode request = json.readTree(exchange.getRequestBody());
      ObjectNode answer = json.createObjectNode();
      if (request.has("TableInput")) {
        parameters = request.at("/TableInput/Parameters");
      } else {
        answer
            .putObject("Table")
            .put("DatabaseName", "db")
            .put("Name", "t")
            .put("VersionId", "1")
            .set("Parameters", parameters);
      }
      byte[] body = json.writeValueAsBytes(answer);
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}

package dev.dovetail.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.Closeable;
import java.io.IOException;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;

/**
 * Where a table is or will be. It connects when first asked, and closing it ends the connection.
 */
interface TableAddress extends Closeable {
  String table();

  /** Which catalog was resolved, without any secret. */
  String catalog();

  /** For a command that changes something. It refuses a table to which a commit would be unsafe. */
  Table load() throws IOException;

  /** For a command that changes nothing. */
  Table read() throws IOException;

  /** Also creates the embedded catalog and the namespace, if they are missing. */
  Catalog.TableBuilder create(Schema schema) throws IOException;

  @Override
  default void close() throws IOException {}

  /** Says which table was resolved, unless the JSON will. */
  default void announce(Console console, boolean json) {

    if (!json) {
      console.line("Table:   " + table());
      console.line("Catalog: " + catalog());
      console.flush();
    }
  }

  default void write(JsonGenerator json) throws IOException {
    json.writeStringField("table", table());
    json.writeStringField("catalog", catalog());
  }
}

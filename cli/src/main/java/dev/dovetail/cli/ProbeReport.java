package dev.dovetail.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.dovetail.engine.inspect.ProbeResult;
import dev.dovetail.engine.inspect.ProbeResult.Reach;
import java.io.IOException;

/** What {@code --probe} found, as text or JSON. */
record ProbeReport(String filter, ProbeResult result) {
  void print(Console console) {
    console.heading("What a reader of all columns touches for " + filter);
    new TextTable("lrrrrrr")
        .row("", "files", "row groups", "pages", "rows", "size", "of the rows")
        .row(cells("without skipping", result.all()))
        .row(cells("after partitions and manifests", result.afterListing()))
        .row(cells("after row-group bounds", result.afterBounds()))
        .row(cells("after dictionaries and bloom filters", result.afterDictionaries()))
        .row(cells("after page indexes", result.afterPageIndexes()))
        .print(console);
    if (result.filesLeftOut() > 0) {
      console.line("Not counted: " + Text.count(result.filesLeftOut(), "file") + ".");
    }
  }

  private String[] cells(String label, Reach reach) {
    return new String[] {
      label,
      Text.number(reach.files()),
      Text.number(reach.rowGroups()),
      Text.number(reach.pages()),
      Text.number(reach.rows()),
      ByteSize.format(reach.bytes()),
      Text.percent(reach.rows(), result.all().rows())
    };
  }

  /** The first counts are the last step's, which is what a reader must touch. */
  void write(JsonGenerator json) throws IOException {
    json.writeObjectFieldStart("probe");
    json.writeStringField("filter", filter);
    write(json, result.afterPageIndexes());
    write(json, "all", result.all());
    write(json, "after_listing", result.afterListing());
    write(json, "after_bounds", result.afterBounds());
    write(json, "after_dictionaries", result.afterDictionaries());
    json.writeNumberField("files_left_out", result.filesLeftOut());
    json.writeEndObject();
  }

  private static void write(JsonGenerator json, String name, Reach reach) throws IOException {
    json.writeObjectFieldStart(name);
    write(json, reach);
    json.writeEndObject();
  }

  private static void write(JsonGenerator json, Reach reach) throws IOException {
    json.writeNumberField("files", reach.files());
    json.writeNumberField("row_groups", reach.rowGroups());
    json.writeNumberField("pages", reach.pages());
    json.writeNumberField("rows", reach.rows());
    json.writeNumberField("bytes", reach.bytes());
  }
}

package dev.dovetail.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.dovetail.engine.CompactionResult;
import dev.dovetail.engine.inspect.Clustering;
import dev.dovetail.engine.inspect.ColumnSummary;
import dev.dovetail.engine.inspect.FileSummary;
import dev.dovetail.engine.inspect.Finding;
import dev.dovetail.engine.inspect.Inspection;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** An inspection for programs, with no list cut short. */
record InspectionJson(Inspection inspection, @Nullable String fix, @Nullable ProbeReport probe)
    implements Console.JsonFields {
  @Override
  public void write(JsonGenerator json) throws IOException {
    CompactionResult.Totals totals = inspection.totals();
    json.writeNumberField("file_count", totals.files());
    json.writeNumberField("row_group_count", totals.rowGroups());
    json.writeNumberField("rows", totals.rows());
    json.writeNumberField("bytes", totals.bytes());
    Console.jsonArray(json, "findings", inspection.findings(), InspectionJson::finding);
    json.writeStringField("fix_command", fix);
    if (probe != null) {
      probe.write(json);
    }
    Console.jsonArray(json, "histogram", inspection.histogram(), InspectionJson::bucket);
    Console.jsonArray(json, "columns", inspection.columns(), InspectionJson::column);
    Console.jsonArray(json, "files", inspection.files(), InspectionJson::file);
    SkippedFiles.write(json, inspection.skipped());
  }

  private static Console.JsonFields finding(Finding finding) {
    return json -> {
      json.writeStringField("kind", Text.label(finding.kind()));
      json.writeStringField("message", finding.message());
      Console.jsonStrings(json, "files", finding.files());
    };
  }

  private static Console.JsonFields bucket(Inspection.SizeBucket bucket) {
    return json -> {
      json.writeNumberField("from_bytes", bucket.from());
      json.writeNumberField("to_bytes", bucket.to());
      json.writeNumberField("files", bucket.files());
      json.writeNumberField("file_bytes", bucket.fileBytes());
      json.writeNumberField("row_groups", bucket.rowGroups());
    };
  }

  private static Console.JsonFields column(ColumnSummary column) {
    return json -> {
      json.writeStringField("name", column.name());
      json.writeStringField("type", column.type());
      if (column.fieldId() != null) {
        json.writeNumberField("field_id", column.fieldId());
      }
      json.writeNumberField("bytes", column.bytes());
      json.writeNumberField("uncompressed_bytes", column.uncompressedBytes());
      Console.jsonStrings(json, "codecs", Text.labels(column.codecs()));
      Console.jsonStrings(json, "encodings", Text.labels(column.encodings()));
      json.writeNumberField("chunks", column.chunks());
      json.writeNumberField("chunks_without_statistics", column.chunksWithoutStatistics());
      json.writeNumberField("chunks_without_page_index", column.chunksWithoutPageIndex());
      json.writeNumberField("chunks_with_bloom_filter", column.chunksWithBloomFilter());
      Clustering clustering = column.clustering();
      json.writeObjectField(
          "clustering_depth", clustering == null ? null : rounded(clustering.fileDepth()));
      json.writeObjectField(
          "row_group_clustering_depth",
          clustering == null ? null : rounded(clustering.rowGroupDepth()));
      json.writeBooleanField(
          "clustering_depth_sampled", clustering != null && clustering.sampled());
    };
  }

  private static Console.JsonFields file(FileSummary file) {
    return json -> {
      json.writeStringField("file", file.name());
      json.writeNumberField("rows", file.rows());
      json.writeNumberField("bytes", file.bytes());
      json.writeNumberField("page_bytes", file.pageBytes());
      json.writeNumberField("index_bytes", file.indexBytes());
      json.writeNumberField("bloom_filter_bytes", file.bloomFilterBytes());
      json.writeNumberField("footer_bytes", file.footerBytes());
      Console.jsonStrings(json, "codecs", Text.labels(file.codecs()));
      json.writeStringField("created_by", file.createdBy());
      Console.jsonArray(
          json,
          "row_groups",
          file.rowGroups(),
          group ->
              fields -> {
                fields.writeNumberField("rows", group.rows());
                fields.writeNumberField("bytes", group.bytes());
              });
    };
  }

  private static Double rounded(double depth) {
    return Math.round(depth * 100) / 100.0;
  }
}

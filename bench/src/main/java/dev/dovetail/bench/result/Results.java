package dev.dovetail.bench.result;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A run so far.
 *
 * @param pending ids of the cells that have yet to run, which a run that was cut off leaves
 */
public record Results(Conditions conditions, List<CellResult> cells, List<String> pending) {
  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .enable(
              SerializationFeature.INDENT_OUTPUT, SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
          .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
          .build();

  public static Results read(Path file) throws IOException {
    return JSON.readValue(file.toFile(), Results.class);
  }

  public String toJson() throws IOException {
    return JSON.writeValueAsString(this) + "\n";
  }

  public Optional<CellResult> find(String id) {
    return cells.stream().filter(cell -> cell.id().equals(id)).findFirst();
  }

  public Optional<Measured> measured(String id) {
    return find(id).map(CellResult::measured);
  }

  /** A figure of a cell for a table: its status if it has none, and nothing if it did not run. */
  public String show(String id, Function<Measured, String> figure) {
    return measured(id)
        .map(figure)
        .or(() -> find(id).map(cell -> cell.status().label()))
        .orElse("");
  }

  public List<CellResult> ofSuite(String suite) {
    return cells.stream().filter(cell -> cell.suite().equals(suite)).toList();
  }
}

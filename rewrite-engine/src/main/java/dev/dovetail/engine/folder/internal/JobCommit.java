package dev.dovetail.engine.folder.internal;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.dovetail.format.io.ByteSource;
import dev.dovetail.format.io.StoreEntry;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The names in one of Databricks' {@code _committed_} markers. */
record JobCommit(Set<String> added, Set<String> removed) {
  /** Room for two million names. */
  private static final int LARGEST_MARKER = 256 << 20;

  private static final JsonMapper JSON =
      JsonMapper.builder().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS).build();

  static JobCommit read(StoreEntry marker) throws IOException {
    if (marker.isFolder() || marker.length() > LARGEST_MARKER) {
      throw unreadable(marker, null);
    }
    byte[] bytes = new byte[(int) marker.length()];
    try (ByteSource source = marker.open()) {
      source.read(0, bytes, 0, bytes.length);
    }
    try {
      JsonNode commit = JSON.readTree(bytes);
      return new JobCommit(
          names(commit.path("added"), marker), names(commit.path("removed"), marker));
    } catch (JsonProcessingException e) {
      throw unreadable(marker, e);
    }
  }

  private static Set<String> names(JsonNode list, StoreEntry marker) throws IOException {
    if (!list.isArray()) {
      throw unreadable(marker, null);
    }
    Set<String> names = new HashSet<>();
    for (JsonNode name : list) {
      if (!name.isTextual() || name.textValue().contains("/")) {
        throw unreadable(marker, null);
      }
      names.add(name.textValue());
    }
    return names;
  }

  private static IOException unreadable(StoreEntry marker, @Nullable Exception cause) {
    return new IOException(
        marker.name()
            + ": this Databricks commit marker does not list added and removed files, so it is"
            + " unknown which files of its folder count",
        cause);
  }
}

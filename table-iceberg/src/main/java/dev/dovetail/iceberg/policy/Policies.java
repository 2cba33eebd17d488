package dev.dovetail.iceberg.policy;

import dev.dovetail.engine.Ages;
import dev.dovetail.format.meta.Compression;
import dev.dovetail.iceberg.SortPolicy;
import dev.dovetail.iceberg.cleanup.OrphanRemoval;
import dev.dovetail.iceberg.internal.store.FileAddress;
import dev.dovetail.iceberg.internal.table.TableState;
import dev.dovetail.iceberg.internal.table.WriteProperties;
import dev.dovetail.scans.ScanLog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.TypeUtil;

/**
 * A table's policies, as its properties were when this was made. Any engine may have set them, so
 * each accessor throws an {@link IllegalArgumentException} if its own policy cannot be used.
 */
public final class Policies {
  static final String PREFIX = "dovetail.";
  static final String VERSION = PREFIX + "policy-version";
  static final String KNOWN_VERSION = "1";
  static final String OWNER = PREFIX + "policy-table";
  static final String AGE_COLUMN = PREFIX + "age-column";
  static final String COLUMN_TTL = PREFIX + "column-ttl.";
  static final String COLD_AFTER = PREFIX + "cold.after";
  static final String COLD_CODEC = PREFIX + "cold.codec";
  static final String EXPIRE_SNAPSHOTS = PREFIX + "expire-snapshots";
  static final String ORPHANS_AFTER = PREFIX + "remove-orphan-files.after";

  private static final List<String> PLAIN_KEYS =
      List.of(
          SortPolicy.KEY,
          AGE_COLUMN,
          COLD_AFTER,
          COLD_CODEC,
          EXPIRE_SNAPSHOTS,
          ORPHANS_AFTER,
          ScanLog.PATH_PROPERTY);
  private static final String DEFAULT_COLD_CODEC = "zstd:9";

  /**
   * One property.
   *
   * @param meaning in words, with columns by name; or why it cannot be used
   */
  public record Entry(String key, String value, boolean valid, String meaning) {}

  private final Table table;
  private final Schema schema;
  private final SortedMap<String, String> values = new TreeMap<>();
  private final boolean copied;

  Policies(Table table, Schema schema, Map<String, String> properties) {
    this.table = table;
    this.schema = schema;
    values.putAll(properties);
    values.keySet().removeIf(key -> !key.startsWith(PREFIX));
    String owner = values.remove(OWNER);
    copied = owner != null && !owner.equals(table.uuid().toString());
    String version = Objects.requireNonNullElse(values.remove(VERSION), KNOWN_VERSION);
    if (!version.equals(KNOWN_VERSION)) {
      throw new IllegalArgumentException(
          table.name() + " has " + VERSION + "=" + version + ", which needs a later Dovetail");
    }
  }

  public static Policies of(Table table) {
    return new Policies(table, table.schema(), table.properties());
  }

  /** For Dovetail's own modules. */
  public static Policies of(TableState state) {
    return new Policies(state.table(), state.metadata().schema(), state.metadata().properties());
  }

  public List<Entry> entries() {
    List<Entry> entries = new ArrayList<>();
    values.forEach(
        (key, value) -> {
          try {
            entries.add(new Entry(key, value, true, meaning(key)));
          } catch (IllegalArgumentException e) {
            entries.add(new Entry(key, value, false, String.valueOf(e.getMessage())));
          }
        });
    return entries;
  }

  private String meaning(String key) {
    requireKnown(key);
    if (key.startsWith(COLUMN_TTL)) {
      String column = schema.findColumnName(ttlField(key));
      return column == null
          ? "nothing: the column has been dropped"
          : column + " becomes null once " + isOlderThan(ttl(key));
    }
    return switch (key) {
      case SortPolicy.KEY -> "files are sorted by " + sortOrder().orElseThrow();
      case AGE_COLUMN -> "rows age by " + requireAgeColumn().name();
      case COLD_AFTER ->
          "files are recompressed with "
              + coldCodec()
              + " once "
              + isOlderThan(coldAfter().orElseThrow());
      case COLD_CODEC -> "cold files use " + coldCodec();
      case EXPIRE_SNAPSHOTS ->
          expiresSnapshots() ? "snapshots expire by history.expire.*" : "snapshots are kept";
      case ORPHANS_AFTER ->
          "orphan files are deleted after " + Ages.format(orphanAge().orElseThrow());
      default -> "scans are logged below " + read(key, Policies::location).orElseThrow();
    };
  }

  public static boolean isKnown(String key) {
    return key.startsWith(COLUMN_TTL) || PLAIN_KEYS.contains(key);
  }

  /** Whether a policy's field id decides which values are destroyed. */
  static boolean picksValues(String key) {
    return key.startsWith(COLUMN_TTL) || key.equals(AGE_COLUMN);
  }

  /** As by running another table's {@code SHOW CREATE TABLE}, which numbers the fields anew. */
  boolean areCopied() {
    return copied;
  }

  static void requireKnown(String key) {
    if (!isKnown(key)) {
      throw new IllegalArgumentException(
          "there is no policy "
              + key
              + "; use "
              + String.join(", ", PLAIN_KEYS).replace(PREFIX, "")
              + " or column-ttl.COLUMN");
    }
  }

  private String isOlderThan(Duration age) {
    return requireAgeColumn().name() + " is older than " + Ages.format(age);
  }

  /** With columns by name. */
  public Optional<String> sortOrder() {
    return read(SortPolicy.KEY, order -> SortPolicy.toNames(table, order));
  }

  public Optional<AgeColumn> ageColumn() {
    return read(
        AGE_COLUMN,
        id -> {
          if (copied) {
            throw new IllegalArgumentException(
                "it was copied from another table, whose field ids may mean other columns; give age-column and each column-ttl again with dovetail policy set");
          }
          return AgeColumn.of(schema, fieldId(id));
        });
  }

  public AgeColumn requireAgeColumn() {
    return ageColumn()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "an age needs the policy age-column, the date or timestamp by which rows are old"));
  }

  /** By field id. Columns that have been dropped are left out. */
  public SortedMap<Integer, Duration> columnTtls() {
    SortedMap<Integer, Duration> ttls = new TreeMap<>();
    for (String key : values.keySet()) {
      if (key.startsWith(COLUMN_TTL) && schema.findField(ttlField(key)) != null) {
        ttls.put(ttlField(key), ttl(key));
      }
    }
    return ttls;
  }

  private int ttlField(String key) {
    return read(key, value -> fieldId(key.substring(COLUMN_TTL.length()))).orElseThrow();
  }

  private Duration ttl(String key) {
    int ageField = requireAgeColumn().fieldId();
    Map<Integer, Integer> parents = TypeUtil.indexParents(schema.asStruct());
    if (Stream.iterate(ageField, Objects::nonNull, parents::get).toList().contains(ttlField(key))) {
      throw new IllegalArgumentException(key + " would expire the age column itself");
    }
    return read(key, Ages::parseLifetime).orElseThrow();
  }

  public Optional<Duration> coldAfter() {
    return read(COLD_AFTER, Ages::parse);
  }

  public Compression coldCodec() {
    return read(COLD_CODEC, this::writable).orElseGet(() -> Compression.parse(DEFAULT_COLD_CODEC));
  }

  private Compression writable(String codec) {
    Compression compression = Compression.parse(codec);
    new WriteProperties(table.properties()).fileOptions(null, to -> to.compression(compression));
    return compression;
  }

  public boolean expiresSnapshots() {
    return read(EXPIRE_SNAPSHOTS, Policies::flag).orElse(false);
  }

  public Optional<Duration> orphanAge() {
    return read(
        ORPHANS_AFTER,
        text -> {
          Duration age = Ages.parse(text);
          if (age.compareTo(OrphanRemoval.LEAST_AGE) < 0) {
            throw new IllegalArgumentException(
                "a file younger than 1d may belong to a write that has yet to commit");
          }
          return age;
        });
  }

  private static boolean flag(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "true" -> true;
      case "false" -> false;
      default -> throw new IllegalArgumentException("write true or false");
    };
  }

  private static String location(String text) {
    if (!FileAddress.of(text).path().startsWith("/")) {
      throw new IllegalArgumentException("write the whole location of a folder");
    }
    return text;
  }

  /** A name here would follow a rename to another column, whose values would then be destroyed. */
  private static int fieldId(String text) {
    if (!text.strip().matches("#?\\d{1,9}")) {
      throw new IllegalArgumentException(
          "the column must be given by its field id, as dovetail policy set stores it");
    }
    return Integer.parseInt(text.strip().replace("#", ""));
  }

  private <T> Optional<T> read(String key, Function<String, T> parse) {
    try {
      return Optional.ofNullable(values.get(key)).map(parse);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "cannot use " + key + "=" + values.get(key) + ": " + e.getMessage(), e);
    }
  }
}

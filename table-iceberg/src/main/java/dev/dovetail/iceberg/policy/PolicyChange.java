package dev.dovetail.iceberg.policy;

import dev.dovetail.iceberg.SortPolicy;
import dev.dovetail.iceberg.internal.commit.PropertyCommit;
import dev.dovetail.iceberg.internal.schema.ColumnNames;
import dev.dovetail.iceberg.internal.table.ProtectedColumns;
import dev.dovetail.iceberg.internal.table.TableState;
import dev.dovetail.iceberg.internal.table.WritableTables;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;

/**
 * A checked change to a table's policies. Keys may leave out {@code dovetail.}, and columns may be
 * given by name; they are stored by field id.
 *
 * <pre>{@code
 * PolicyChange.set(table, Map.of("age-column", "ts", "column-ttl.payload", "90d")).commit();
 * }</pre>
 *
 * A change that would leave a policy unusable is an {@link IllegalArgumentException}.
 */
public final class PolicyChange {
  private final Table table;
  private final Map<String, String> updates;
  private final Set<String> removals;
  private final Map<String, String> before;
  private final boolean wereCopied;
  private final Map<String, String> stored;
  private final Policies after;

  private PolicyChange(Table table, Map<String, String> updates, Set<String> removals)
      throws IOException {
    this.table = table;
    this.updates = updates;
    this.removals = removals;
    TableMetadata metadata = WritableTables.operations(table).current();
    before = metadata.properties();
    wereCopied = Policies.of(table).areCopied();
    stored = new HashMap<>(updates);
    if (updates.keySet().stream().anyMatch(Policies::picksValues) && metadata.uuid() != null) {
      stored.put(Policies.OWNER, table.uuid().toString());
    }
    TableMetadata changed =
        TableMetadata.buildFrom(metadata).setProperties(stored).removeProperties(removals).build();
    after = new Policies(table, changed.schema(), changed.properties());
    // Policies that are broken already may be mended one at a time.
    Set<String> broken =
        Policies.of(table).entries().stream()
            .filter(entry -> !entry.valid() && !updates.containsKey(entry.key()))
            .map(Policies.Entry::key)
            .filter(key -> !removals.contains(key))
            .collect(Collectors.toSet());
    for (Policies.Entry entry : after.entries()) {
      if (!entry.valid() && !broken.contains(entry.key())) {
        throw new IllegalArgumentException(
            (updates.containsKey(entry.key()) ? "" : entry.key() + " would stop working: ")
                + entry.meaning());
      }
    }
    boolean touchesTtls =
        updates.keySet().stream()
            .anyMatch(key -> key.startsWith(Policies.COLUMN_TTL) || key.equals(SortPolicy.KEY));
    if (touchesTtls && broken.stream().noneMatch(key -> key.startsWith(Policies.COLUMN_TTL))) {
      new ProtectedColumns(new TableState(table, changed, SnapshotRef.MAIN_BRANCH))
          .refuse(after.columnTtls().keySet());
    }
  }

  public static PolicyChange set(Table table, Map<String, String> policies) throws IOException {
    Map<String, String> updates = new TreeMap<>();
    policies.forEach(
        (name, value) -> {
          String key = storedKey(table, name);
          updates.put(key, storedValue(table, key, value.strip()));
        });
    // Ids that came from another table must not come into force with the new ones.
    Set<String> stale = new TreeSet<>();
    if (Policies.of(table).areCopied()
        && updates.keySet().stream().anyMatch(Policies::picksValues)) {
      table.properties().keySet().stream().filter(Policies::picksValues).forEach(stale::add);
      stale.removeAll(updates.keySet());
    }
    return new PolicyChange(table, updates, stale);
  }

  /** A policy that is not set is passed over. */
  public static PolicyChange unset(Table table, Collection<String> keys) throws IOException {
    Set<String> removals = new TreeSet<>();
    for (String name : keys) {
      String key =
          table.properties().containsKey(fullKey(name)) ? fullKey(name) : storedKey(table, name);
      if (table.properties().containsKey(key)) {
        removals.add(key);
      } else {
        Policies.requireKnown(key);
      }
    }
    return new PolicyChange(table, Map.of(), removals);
  }

  private static String fullKey(String name) {
    return name.strip().startsWith(Policies.PREFIX) ? name.strip() : Policies.PREFIX + name.strip();
  }

  private static String storedKey(Table table, String name) {
    String key = fullKey(name);
    Policies.requireKnown(key);
    if (!key.startsWith(Policies.COLUMN_TTL)) {
      return key;
    }
    String column = key.substring(Policies.COLUMN_TTL.length());
    if (column.matches("\\d+") && table.schema().findField(column) != null) {
      throw new IllegalArgumentException(
          column + " is both a name and a field id; write `" + column + "` or #" + column);
    }
    return Policies.COLUMN_TTL
        + ColumnNames.find(table.schema(), column.matches("\\d+") ? "#" + column : column)
            .fieldId();
  }

  private static String storedValue(Table table, String key, String value) {
    return switch (key) {
      case SortPolicy.KEY -> SortPolicy.toStored(table, value);
      case Policies.AGE_COLUMN -> "#" + ColumnNames.find(table.schema(), value).fieldId();
      default -> value;
    };
  }

  /** The keys whose values change. */
  public SortedSet<String> changedKeys() {
    SortedSet<String> keys = new TreeSet<>(updates.keySet());
    keys.removeIf(
        key ->
            Objects.equals(before.get(key), updates.get(key))
                && !(wereCopied && Policies.picksValues(key)));
    keys.addAll(removals);
    return keys;
  }

  public Optional<String> previousValue(String key) {
    return Optional.ofNullable(before.get(key));
  }

  /** The table's policies once this is committed. */
  public Policies result() {
    return after;
  }

  public void commit() throws IOException {
    if (!changedKeys().isEmpty()) {
      Map<String, String> values = new HashMap<>(stored);
      boolean hasPolicies = !after.entries().isEmpty();
      Set<String> gone = new HashSet<>(removals);
      if (hasPolicies) {
        values.put(Policies.VERSION, Policies.KNOWN_VERSION);
      } else {
        gone.add(Policies.VERSION);
      }
      if (after.entries().stream().map(Policies.Entry::key).noneMatch(Policies::picksValues)) {
        gone.add(Policies.OWNER);
      }
      PropertyCommit.apply(table, values, gone);
    }
  }
}

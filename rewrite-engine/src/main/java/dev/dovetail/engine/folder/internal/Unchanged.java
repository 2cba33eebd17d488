package dev.dovetail.engine.folder.internal;

import dev.dovetail.format.io.Location;
import dev.dovetail.format.io.StoreEntry;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks that files are still as they were listed. */
public final class Unchanged {
  private Unchanged() {}

  /** A remote folder is listed again, which takes far fewer requests than asking for each file. */
  public static void require(List<StoreEntry> files) throws IOException {
    Map<Location, StoreEntry> now = new HashMap<>();
    Set<Location> listed = new HashSet<>();
    for (StoreEntry file : files) {
      Location folder = file.location().parent();
      if (files.size() > 1 && !file.isLocal() && folder != null && listed.add(folder)) {
        folder.list().forEach(entry -> now.put(entry.location(), entry));
      }
      if (!file.equals(now.get(file.location())) && !file.equals(file.location().status())) {
        throw changed(file.location());
      }
    }
  }

  public static IOException changed(Location file) {
    return new IOException(file + ": the file changed or vanished during the run; run it again");
  }
}

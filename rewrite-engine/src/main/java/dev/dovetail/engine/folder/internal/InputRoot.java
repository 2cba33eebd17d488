package dev.dovetail.engine.folder.internal;

import dev.dovetail.format.io.Location;
import dev.dovetail.format.io.StoreEntry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * A path that the user gave.
 *
 * @param real the same, with links resolved
 * @param relative the output folder of the files that lie directly in it
 */
record InputRoot(StoreEntry given, Location real, String relative) {

  /**
   * Partition folders in which the paths differ stay in the relative path: {@code t/day=1 t/day=2}
   * would otherwise lose the days.
   */
  static List<InputRoot> of(List<StoreEntry> paths) throws IOException {
    List<List<String>> partitions = new ArrayList<>();
    for (StoreEntry path : paths) {
      partitions.add(partitionFolders(path));
    }
    int shared = sharedLength(partitions);
    List<InputRoot> roots = new ArrayList<>();
    for (int i = 0; i < paths.size(); i++) {
      List<String> own = partitions.get(i).subList(shared, partitions.get(i).size());
      roots.add(new InputRoot(paths.get(i), paths.get(i).location().real(), String.join("/", own)));
    }
    return roots;
  }

  /** The {@code name=value} folders on a path, whatever other folders lie between or below. */
  private static List<String> partitionFolders(StoreEntry path) {
    Location absolute = path.location().absolute();
    List<String> names = new ArrayList<>();
    for (Location at = path.isFolder() ? absolute : absolute.parent();
        at != null;
        at = at.parent()) {
      if (FileNames.isPartition(at.fileName())) {
        names.add(0, at.fileName());
      }
    }
    return names;
  }

  private static int sharedLength(List<List<String>> lists) {
    int shared = lists.isEmpty() ? 0 : lists.get(0).size();
    for (List<String> list : lists) {
      int same = 0;
      while (same < Math.min(shared, list.size())
          && list.get(same).equals(lists.get(0).get(same))) {
        same++;
      }
      shared = same;
    }
    return shared;
  }
}

package dev.dovetail.engine.folder.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A path that the user gave.
 *
 * @param real the same, with links resolved
 * @param relative the output folder of the files that lie directly in it
 */
record InputRoot(Path given, Path real, Path relative) {

  /**
   * Partition folders in which the paths differ stay in the relative path: {@code t/day=1 t/day=2}
   * would otherwise lose the days.
   */
  static List<InputRoot> of(List<Path> paths) throws IOException {
    List<List<Path>> partitions = new ArrayList<>();
    for (Path path : paths) {
      if (!Files.exists(path)) {
        throw new IllegalArgumentException(path + ": no such file or folder");
      }
      partitions.add(partitionFolders(path));
    }
    int shared = sharedLength(partitions);
    List<InputRoot> roots = new ArrayList<>();
    for (int i = 0; i < paths.size(); i++) {
      Path path = paths.get(i);
      Path relative = path.getFileSystem().getPath("");
      for (Path name : partitions.get(i).subList(shared, partitions.get(i).size())) {
        relative = relative.resolve(name);
      }
      roots.add(new InputRoot(path, path.toRealPath(), relative));
    }
    return roots;
  }

  Path absolute() {
    return given.toAbsolutePath().normalize();
  }

  /** The {@code name=value} folders on a path, whatever other folders lie between or below. */
  private static List<Path> partitionFolders(Path path) {
    Path absolute = path.toAbsolutePath().normalize();
    int end = absolute.getNameCount() - (Files.isDirectory(path) ? 0 : 1);
    List<Path> names = new ArrayList<>();
    for (int i = 0; i < end; i++) {
      if (FileNames.isPartition(absolute.getName(i).toString())) {
        names.add(absolute.getName(i));
      }
    }
    return names;
  }

  private static int sharedLength(List<List<Path>> lists) {
    int shared = lists.isEmpty() ? 0 : lists.get(0).size();
    for (List<Path> list : lists) {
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

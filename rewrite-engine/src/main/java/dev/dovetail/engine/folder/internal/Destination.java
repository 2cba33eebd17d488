package dev.dovetail.engine.folder.internal;

import dev.dovetail.engine.FileGroup;
import dev.dovetail.engine.GroupResult;
import dev.dovetail.engine.InputPolicy;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.engine.WrittenFile;
import dev.dovetail.format.io.Location;
import dev.dovetail.format.io.StoreEntry;
import dev.dovetail.format.io.TargetFile;
import java.io.IOException;
import java.util.List;

/** Where the rows of some files from one folder go. */
public interface Destination {
  /** The files whose schemas may be merged. */
  List<StoreEntry> inputs();

  /** Between them, the groups hold all inputs. */
  List<FileGroup> groups(WriteOptions options, InputPolicy policy);

  /** Notes what one of the groups left. Groups may do so at the same time. */
  void add(GroupResult result) throws IOException;

  /** An output of one of the groups, to read it back. */
  static Location locate(WrittenFile output) {
    return output.file() instanceof Placed placed ? placed.location() : (Location) output.file();
  }

  /** An output that is more than its location. */
  interface Placed extends TargetFile {
    Location location();
  }
}

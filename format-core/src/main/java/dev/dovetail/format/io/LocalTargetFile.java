package dev.dovetail.format.io;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;

/** A file to write on the local disk. Missing parent folders are created. */
public record LocalTargetFile(Path path) implements TargetFile {
  @Override
  public String name() {
    return path.toString();
  }

  @Override
  public ByteSink create() throws IOException {
    Path folder = Objects.requireNonNull(path.toAbsolutePath().getParent());
    createDurably(folder);
    return new LocalSink(
        FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE), folder);
  }

  @Override
  public void delete() throws IOException {
    Files.deleteIfExists(path);
  }

  /** Creates a folder and its missing parents so that they survive a power cut. */
  public static void createDurably(Path folder) throws IOException {
    Path parent = folder.toAbsolutePath().getParent();
    if (parent != null && !Files.isDirectory(folder)) {
      createDurably(parent);
      Files.createDirectories(folder);
      syncFolder(parent);
    }
  }

  /** Makes a folder's entries durable: syncing a file does not cover its name. */
  public static void syncFolder(Path folder) throws IOException {
    // Windows cannot open a folder, and has no need to.
    if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      try (FileChannel channel = FileChannel.open(folder)) {
        channel.force(true);
      }
    }
  }
}

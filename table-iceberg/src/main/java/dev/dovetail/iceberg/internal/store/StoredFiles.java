package dev.dovetail.iceberg.internal.store;

import dev.dovetail.engine.CompactionResult;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.iceberg.hadoop.HadoopInputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.apache.iceberg.util.LocationUtil;

/** Lists and deletes through a table's {@code FileIO}. */
public record StoredFiles(FileIO io) {
  /** A file that a listing found, with its path below the folder. */
  public record Listed(String location, String relative, long bytes, Instant modified) {}

  /** All files in and below a folder, which need not exist. Symbolic links are passed over. */
  public List<Listed> list(String location) throws IOException {
    String folder = LocationUtil.stripTrailingSlash(location);
    Optional<Path> local = localPath(folder);
    if (local.isPresent()) {
      return walk(folder, local.get());
    }
    if (!(io instanceof SupportsPrefixOperations prefixes)) {
      throw new IOException(
          "cannot list " + folder + ": " + io.getClass().getName() + " has no listing");
    }
    FileAddress root = FileAddress.of(folder);
    List<Listed> files = new ArrayList<>();
    try {
      for (FileInfo file : prefixes.listPrefix(folder + "/")) {
        Optional<String> relative = FileAddress.of(file.location()).below(root);
        if (relative.isPresent() && !file.location().endsWith("/")) {
          Instant modified = Instant.ofEpochMilli(file.createdAtMillis());
          files.add(new Listed(file.location(), relative.get(), file.size(), modified));
        }
      }
    } catch (RuntimeException e) {
      if (!(files.isEmpty() && e.getCause() instanceof FileNotFoundException)) {
        throw StoreCall.failure("cannot list " + folder, e);
      }
    }
    return files;
  }

  /** Hadoop's own listing follows links out of the folder, and starts a process for each file. */
  private static List<Listed> walk(String folder, Path local) throws IOException {
    if (Files.notExists(local)) {
      return List.of();
    }
    Path root = local.toRealPath();
    List<Listed> files = new ArrayList<>();
    Files.walkFileTree(
        root,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (attributes.isRegularFile()) {
              String relative = root.relativize(file).toString().replace(File.separatorChar, '/');
              Instant modified = attributes.lastModifiedTime().toInstant();
              files.add(new Listed(folder + "/" + relative, relative, attributes.size(), modified));
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException e) throws IOException {
            if (e instanceof NoSuchFileException) {
              return FileVisitResult.CONTINUE;
            }
            throw e;
          }
        });
    return files;
  }

  public Optional<Path> localPath(String location) {
    return FileAddress.of(location).mayBeLocal()
            && io.newInputFile(location) instanceof HadoopInputFile file
        ? TableFiles.localPath(file.getFileSystem(), file.getPath())
        : Optional.empty();
  }

  /** Tries every file, and returns those that are still there, with the reason. */
  public List<CompactionResult.Skipped> delete(List<String> locations) throws IOException {
    Queue<CompactionResult.Skipped> failed = new ConcurrentLinkedQueue<>();
    Requests.forEach(
        locations,
        location -> {
          try {
            io.deleteFile(location);
            // Hadoop answers a refusal with false, which its FileIO ignores.
            if (io.newInputFile(location) instanceof HadoopInputFile file && file.exists()) {
              failed.add(new CompactionResult.Skipped(location, "the store did not delete it"));
            }
          } catch (RuntimeException e) {
            failed.add(new CompactionResult.Skipped(location, String.valueOf(e.getMessage())));
          }
        });
    return failed.stream().sorted(Comparator.comparing(CompactionResult.Skipped::file)).toList();
  }
}

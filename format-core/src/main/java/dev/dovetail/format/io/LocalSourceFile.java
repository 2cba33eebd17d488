package dev.dovetail.format.io;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;

/** A file on the local disk, as it was when listed. Opening it after it changed is an error. */
public record LocalSourceFile(Path path, long length, FileTime modified) implements SourceFile {
  /** The JDK stages heap reads in native memory; at this size the staging stays in the cache. */
  private static final int READ_STEP = 256 << 10;

  public static LocalSourceFile of(Path path) throws IOException {
    return of(path, Files.readAttributes(path, BasicFileAttributes.class));
  }

  public static LocalSourceFile of(Path path, BasicFileAttributes attributes) {
    return new LocalSourceFile(path, attributes.size(), attributes.lastModifiedTime());
  }

  @Override
  public String name() {
    return path.toString();
  }

  @Override
  public boolean isLocal() {
    return true;
  }

  @Override
  public ByteSource open() throws IOException {
    if (!of(path).equals(this)) {
      throw changed();
    }
    return new Source(FileChannel.open(path));
  }

  private IOException changed() {
    return new IOException(path + ": the file changed while it was being read");
  }

  private final class Source implements ByteSource {
    private final FileChannel channel;

    Source(FileChannel channel) {
      this.channel = channel;
    }

    @Override
    public void read(long position, byte[] into, int offset, int count) throws IOException {
      for (int done = 0; done < count; done += READ_STEP) {
        read(
            position + done,
            ByteBuffer.wrap(into, offset + done, Math.min(READ_STEP, count - done)));
      }
    }

    /** On Java 17 this writes straight from a mapping, which is faster than {@code transferTo}. */
    @Override
    public synchronized long transfer(ByteRange range, FileChannel target, long targetSize)
        throws IOException {
      try {
        return target.transferFrom(channel.position(range.offset()), targetSize, range.length());
      } catch (ClosedChannelException interrupted) {
        throw interrupted;
      } catch (IOException cannotMap) {
        // Many FUSE mounts refuse mappings. Any other fault shows again in the read or the write.
        return 0;
      }
    }

    private void read(long position, ByteBuffer into) throws IOException {
      long shift = position - into.position();
      while (into.hasRemaining()) {
        if (channel.read(into, shift + into.position()) < 0) {
          throw changed();
        }
      }
    }

    @Override
    public void close() throws IOException {
      channel.close();
    }
  }
}

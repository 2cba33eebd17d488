package dev.dovetail.format.write;

import dev.dovetail.format.internal.encoding.DictionaryBuilder;
import dev.dovetail.format.internal.encoding.ValueEncoder;
import dev.dovetail.format.io.ByteBuilder;
import dev.dovetail.format.read.PageReader;
import dev.dovetail.format.values.Batch;

/** One thread's codec contexts and grow-only buffers. It serves one chunk writer at a time. */
public final class Workspace implements AutoCloseable {
  final PageReader reader = new PageReader();
  final PageFramer framer = new PageFramer(reader);
  final ValueEncoder encoder = new ValueEncoder();
  final Measurer measurer = new Measurer();
  final DictionaryBuilder dictionary = new DictionaryBuilder();
  final DistinctCounter distinct = new DistinctCounter();
  final Batch pending = new Batch();
  final UsedEntries usedEntries = new UsedEntries();
  final ByteBuilder body = new ByteBuilder();
  final ByteBuilder thrift = new ByteBuilder();
  final SpareThreads spareThreads;

  public Workspace(SpareThreads spareThreads) {
    this.spareThreads = spareThreads;
  }

  public PageReader reader() {
    return reader;
  }

  /** Lets go of what it last worked on, so that an idle thread keeps no input in memory. */
  public void forgetInput() {
    reader.forgetInput();
    usedEntries.forget();
  }

  @Override
  public void close() {
    reader.close();
    framer.close();
  }
}

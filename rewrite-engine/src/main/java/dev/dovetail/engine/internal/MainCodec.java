package dev.dovetail.engine.internal;

import dev.dovetail.engine.FileGroup;
import dev.dovetail.engine.InputPolicy;
import dev.dovetail.format.UnsupportedParquetException;
import dev.dovetail.format.io.SourceFile;
import dev.dovetail.format.meta.ChunkMetadata;
import dev.dovetail.format.meta.Codec;
import dev.dovetail.format.meta.Compression;
import dev.dovetail.format.meta.RowGroup;
import dev.dovetail.format.read.ParquetFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Finds the codec that most of a group's bytes have. */
final class MainCodec {
  private static final int SAMPLES = 32;

  private MainCodec() {}

  /** The group's own choice, else the main codec of footers spaced evenly over its bytes. */
  static Compression of(FileGroup group, Resources resources) throws IOException {
    return of(group, resources, false);
  }

  static Compression of(FileGroup group, Resources resources, boolean footersOnly)
      throws IOException {
    Compression asked = group.options().compression();
    if (asked != null) {
      return asked;
    }
    long step = Math.max(1, group.inputBytes() / SAMPLES);
    boolean all = group.inputs().size() <= SAMPLES;
    List<CompletableFuture<Map<Codec, Double>>> samples = new ArrayList<>();
    long offset = step / 2;
    for (SourceFile file : group.inputs()) {
      long weight = all ? file.length() : (offset + file.length()) / step - offset / step;
      offset += file.length();
      if (weight > 0) {
        if (!footersOnly
            && !group.policy().dropsColumns()
            && file.length() <= SourceFile.LARGEST_WHOLE_READ) {
          file.expectWholeRead();
        }
        samples.add(
            Tasks.start(
                resources.readerOf(file),
                file,
                sampled -> shares(group.policy(), sampled, weight)));
      }
    }
    Map<Codec, Double> totals = new EnumMap<>(Map.of(Codec.ZSTD, Double.MIN_VALUE));
    for (CompletableFuture<Map<Codec, Double>> sample : samples) {
      Tasks.await(sample).forEach((codec, share) -> totals.merge(codec, share, Double::sum));
    }
    return Compression.of(
        Collections.max(totals.entrySet(), Map.Entry.comparingByValue()).getKey());
  }

  private static Map<Codec, Double> shares(InputPolicy policy, SourceFile input, long weight)
      throws IOException {
    Map<Codec, Double> shares = new EnumMap<>(Codec.class);
    try {
      ParquetFile file = policy.open(input, ParquetFile::open);
      for (RowGroup group : file.footer().rowGroups()) {
        for (ChunkMetadata chunk : group.chunks()) {
          shares.merge(
              chunk.codec(),
              (double) weight * chunk.storedSize() / file.file().length(),
              Double::sum);
        }
      }
    } catch (UnsupportedParquetException willBeSkipped) {
      // It gives the output no bytes, so it has no say.
    }
    return shares;
  }
}

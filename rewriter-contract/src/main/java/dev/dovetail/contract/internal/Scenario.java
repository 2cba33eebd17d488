package dev.dovetail.contract.internal;

import dev.dovetail.contract.internal.data.Dice;
import dev.dovetail.contract.internal.data.RandomRows;
import dev.dovetail.contract.internal.data.RandomSchema;
import dev.dovetail.contract.internal.data.Table;
import dev.dovetail.contract.internal.io.InputFormat;
import dev.dovetail.contract.internal.io.ParquetJavaWriter;
import dev.dovetail.engine.Admission;
import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.FileGroup;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.format.io.SourceFile;
import dev.dovetail.format.meta.Compression;
import dev.dovetail.format.meta.Encoding;
import dev.dovetail.format.values.RowSet;
import dev.dovetail.format.write.ColumnOptions;
import dev.dovetail.format.write.PageLimits;
import dev.dovetail.format.write.WriterVersion;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.MessageType;

/**
 * One job: its inputs, its options and the rewriters that it may use. All follows from the seed.
 */
public record Scenario(
    long seed,
    List<Input> inputs,
    WriteOptions options,
    ColumnOptions columnOptions,
    EngineOptions engine) {
  private static final String FALLBACK = "row";

  /** The rows of one input file, how they are written, and which of them are deleted. */
  public record Input(Table rows, InputFormat format, RowSet deleted) {
    @Override
    public String toString() {
      return "\n" + rows.rowCount() + " rows, " + deleted.count() + " deleted, as " + format;
    }
  }

  public static Scenario random(long seed, String rewriter, List<String> available) {
    Dice dice = new Dice(seed);
    List<Input> inputs = inputs(dice);
    ColumnOptions columns =
        new ColumnOptions(
            dice.oneIn(12)
                ? ColumnOptions.DictionaryUse.NEVER
                : ColumnOptions.DictionaryUse.WHERE_IT_PAYS,
            dice.oneIn(6) ? ColumnOptions.BloomFilterOptions.DEFAULT : null,
            dice.oneIn(6));
    WriteOptions options = options(dice);
    Stream<String> others =
        dice.oneIn(3) ? available.stream().filter(tier -> !dice.oneIn(3)) : Stream.empty();
    EngineOptions engine =
        EngineOptions.defaults()
            .withThreads(1 + dice.below(4))
            .withMemory(dice.oneOf(1L << 20, 1L << 28))
            .withTiers(Stream.concat(Stream.of(rewriter, FALLBACK), others).toArray(String[]::new));
    return new Scenario(seed, inputs, options, columns, engine);
  }

  private static List<Input> inputs(Dice dice) {
    MessageType schema = RandomSchema.next(dice);
    RandomRows rows = new RandomRows(dice, schema);
    CompressionCodecName codec = codec(dice);
    Set<InputFormat.Extra> extras = extras(dice);
    List<Input> inputs = new ArrayList<>();
    boolean hasDeletes = dice.oneIn(4);
    for (int left = 1 + dice.below(5); left > 0; left--) {
      int count =
          dice.oneOf(
              inputs.isEmpty() ? 2 : 0,
              1,
              1 + dice.below(40),
              100 + dice.below(300),
              100 + dice.below(300),
              600 + dice.below(700));
      inputs.add(
          new Input(
              rows.next(count),
              InputFormat.random(
                  dice,
                  dice.oneIn(5) ? codec(dice) : codec,
                  dice.oneIn(6) ? extras(dice) : extras,
                  schema.getColumns().size()),
              hasDeletes ? deleted(dice, inputs.isEmpty() ? 1 : 0, count) : RowSet.EMPTY));
    }
    return inputs;
  }

  /** Scattered rows, long runs, or all from {@code first} on. */
  private static RowSet deleted(Dice dice, int first, int count) {
    RowSet.Builder rows = RowSet.builder();
    int startsRun = dice.oneOf(1, 2, 30, 400);
    int endsRun = dice.oneOf(1, 1, 3, 200);
    boolean inRun = false;
    for (int row = first; row < count; row++) {
      inRun = (inRun && !dice.oneIn(endsRun)) || dice.oneIn(startsRun);
      if (inRun) {
        rows.add(row);
      }
    }
    return rows.build();
  }

  private static CompressionCodecName codec(Dice dice) {
    return dice.from(List.copyOf(EnumSet.complementOf(EnumSet.of(CompressionCodecName.LZO))));
  }

  private static Set<InputFormat.Extra> extras(Dice dice) {
    Set<InputFormat.Extra> extras = EnumSet.allOf(InputFormat.Extra.class);
    extras.removeIf(extra -> dice.oneIn(extra == InputFormat.Extra.BLOOM_FILTERS ? 2 : 4));
    return extras;
  }

  private static WriteOptions options(Dice dice) {
    WriteOptions.Builder options =
        WriteOptions.builder()
            .targetFileSize(dice.oneOf(20_000, 1 << 29, 1 << 29))
            .rowGroupSize(dice.oneOf(5_000, 30_000, 1 << 27, 1 << 27))
            .pageLimits(
                new PageLimits(
                    dice.oneOf(200, 4000, 1 << 20),
                    dice.oneOf(16, 150, 20_000),
                    dice.oneOf(100, 3000, 2 << 20, 2 << 20)));
    if (!dice.oneIn(4)) {
      options.copyRowGroupsOver(dice.oneOf(0, 0, 0, 2000));
    }
    if (dice.oneIn(2)) {
      options.compression(
          Compression.parse(
              dice.oneOf("none", "snappy", "gzip", "gzip:1", "zstd", "zstd:5", "lz4", "brotli:1")));
    }
    if (dice.oneIn(4)) {
      options.writerVersion(dice.oneOf(WriterVersion.values()));
    }
    if (dice.oneIn(10)) {
      options.smallestEncoding(dice.oneIn(2) ? Set.of() : Set.of(Encoding.BYTE_STREAM_SPLIT));
    }
    if (dice.oneIn(10)) {
      options.forbiddenEncodings(EnumSet.of(Encoding.RLE, Encoding.DELTA_BYTE_ARRAY));
    }
    return options.build();
  }

  /** The rows that the output must hold. */
  public Table rows() {
    return Table.concat(inputs.stream().map(input -> input.rows.without(input.deleted)).toList());
  }

  /** The rows of the input files, deleted ones too. */
  public Table storedRows() {
    return Table.concat(inputs.stream().map(Input::rows).toList());
  }

  /** The job on the files that {@link #writeInputs} gave. */
  public FileGroup group(List<Path> files, Path folder) throws IOException {
    List<SourceFile> sources = SameSchema.sources(files);
    FileGroup whole = SameSchema.group(sources, options, columnOptions, folder);
    return new FileGroup(
        sources,
        options,
        file ->
            ((Admission.Rewrite) whole.policy().admit(file))
                .without(inputs.get(sources.indexOf(file.file())).deleted),
        whole.outputs());
  }

  public List<Path> writeInputs(Path folder) throws IOException {
    List<Path> files = new ArrayList<>();
    for (Input input : inputs) {
      files.add(
          ParquetJavaWriter.write(
              folder.resolve("in-" + files.size() + ".parquet"), input.rows, input.format));
    }
    return files;
  }

  /**
   * What an output lacks of the metadata that its inputs had, or of the format that was asked for.
   */
  public List<String> unmetPromises(List<Path> inputFiles, Path output) throws IOException {
    return new Promises(this, engine.tiers().equals(Set.of(FALLBACK)), inputFiles).unmetBy(output);
  }

  @Override
  public String toString() {
    return "job "
        + seed
        + "\n"
        + inputs.get(0).rows.schema()
        + inputs
        + "\n"
        + options
        + "\n"
        + columnOptions
        + "\n"
        + engine;
  }
}

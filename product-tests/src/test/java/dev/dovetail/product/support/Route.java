package dev.dovetail.product.support;

import dev.dovetail.engine.EngineOptions;
import dev.dovetail.engine.WriteOptions;
import dev.dovetail.format.meta.Compression;

/** The ways through the tiers that an input can take. */
public enum Route {
  COPY("rowgroup"),
  RECOMPRESS("rowgroup"),
  MERGE("page"),
  MERGE_AND_RECOMPRESS("page"),
  DECODE("row");

  private final String tier;

  Route(String tier) {
    this.tier = tier;
  }

  /** The tier that takes a sound input on this route. */
  public String tier() {
    return tier;
  }

  public WriteOptions.Builder write() {
    WriteOptions.Builder options = WriteOptions.builder();
    if (this == COPY || this == RECOMPRESS) {
      options.copyRowGroupsOver(0);
    }
    if (this == RECOMPRESS || this == MERGE_AND_RECOMPRESS) {
      options.compression(Compression.parse("zstd"));
    }
    return options;
  }

  public EngineOptions engine() {
    EngineOptions options = EngineOptions.defaults().withThreads(2);
    return this == DECODE ? options.withTiers("row") : options;
  }
}

package dev.dovetail.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.contract.internal.check.StructureCheck;
import dev.dovetail.contract.internal.data.Table;
import dev.dovetail.contract.internal.io.ParquetJavaReader;
import dev.dovetail.product.support.ChildJvm;
import dev.dovetail.product.support.CompactionTest;
import dev.dovetail.product.support.Output;
import dev.dovetail.product.support.Route;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** With a tier's jar absent, the others do the work or say which is missing. */
class MissingTierTest extends CompactionTest {
  @BeforeEach
  void addInputs() throws IOException {
    add(Table.flat("optional int32 v;", 3000, (row, column) -> row % 40));
    add(Table.flat("optional int32 v;", 3000, (row, column) -> row));
  }

  @ParameterizedTest
  @CsvSource({"rowgroup, COPY, [page]", "page, MERGE, [row]", "row, MERGE, [page]"})
  void theOthersGiveTheSameRows(String absent, Route route, String used) throws Exception {
    assertThat(run(route, absent)).isEqualTo(new ChildJvm.Exit(0, used));
    List<Path> files = Output.dataFiles(outputFolder());
    assertThat(ParquetJavaReader.read(files).differenceFrom(ParquetJavaReader.read(inputs)))
        .isEmpty();
    assertThat(StructureCheck.faults(files.get(0))).isEmpty();
  }

  @Test
  void workThatOnlyTheAbsentTierCanDoNamesIt() throws Exception {
    add(column("optional int64 v;", 1L));
    ChildJvm.Exit exit = run(Route.MERGE, "row", "-DmergeSchemas=true");
    assertThat(exit.status()).isNotZero();
    assertThat(exit.printed().lines().findFirst().orElseThrow())
        .contains("widened", "dovetail-rewrite-row");
    assertThat(Output.dataFiles(outputFolder())).isEmpty();
  }

  @Test
  void askingForTheAbsentTierNamesItsJar() throws Exception {
    assertThat(run(Route.DECODE, "row").printed().lines().findFirst().orElseThrow())
        .contains("IllegalArgumentException", "dovetail-rewrite-row");
  }

  private ChildJvm.Exit run(Route route, String absent, String... flags) throws Exception {
    return ChildJvm.compact(folder.resolve("in"), outputFolder(), route, absent, flags);
  }
}

package dev.dovetail.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.contract.internal.io.FileLayout;
import dev.dovetail.product.support.CompactionTest;
import dev.dovetail.product.support.RawFile;
import dev.dovetail.product.support.RawPage;
import dev.dovetail.product.support.Route;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.parquet.format.BoundingBox;
import org.apache.parquet.format.GeometryType;
import org.apache.parquet.format.GeospatialStatistics;
import org.apache.parquet.format.LogicalType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Bounding boxes and geometry types, which prune like bounds but merge by other rules. */
class GeospatialTest extends CompactionTest {
  private static final int POINT = 1;
  private static final int LINE = 2;

  private void addPoint(String crs, double x, GeospatialStatistics statistics) throws IOException {
    byte[] wellKnownBinary =
        ByteBuffer.allocate(21).putInt(1, POINT).putDouble(5, x).putDouble(13, 1).array();
    add(
        RawFile.of("required binary g;")
            .rowGroup(RawPage.plain((Object) wellKnownBinary))
            .footer(
                footer ->
                    footer
                        .schema
                        .get(1)
                        .setLogicalType(LogicalType.GEOMETRY(new GeometryType().setCrs(crs))))
            .chunks(chunk -> chunk.setGeospatial_statistics(statistics)));
  }

  private static GeospatialStatistics box(double xmin, double xmax, Integer... types) {
    return new GeospatialStatistics()
        .setBbox(new BoundingBox(xmin, xmax, 0, 2))
        .setGeospatial_types(List.of(types));
  }

  private GeospatialStatistics merged(Route route) throws IOException {
    return Objects.requireNonNullElseGet(
        assertKeepsRows(route).chunk(0).meta_data.geospatial_statistics, GeospatialStatistics::new);
  }

  @Test
  void aCopyKeepsEvenABoxThatWraps() throws IOException {
    addPoint(null, 175, box(170, -170, POINT));
    repeatLast();
    assertThat(merged(Route.COPY)).isEqualTo(box(170, -170, POINT));
  }

  @ParameterizedTest
  @EnumSource(names = {"MERGE", "DECODE"})
  void boxesAndTypesAreUnitedAndZIsKeptOnlyIfAllHaveIt(Route route) throws IOException {
    GeospatialStatistics withZ = box(0, 10, POINT);
    withZ.bbox.setZmin(1).setZmax(2);
    addPoint(null, 5, withZ);
    addPoint(null, -15, box(-20, -10, POINT, LINE));
    GeospatialStatistics merged = merged(route);
    assertThat(merged.bbox).isEqualTo(new BoundingBox(-20, 10, 0, 2));
    assertThat(merged.geospatial_types).containsExactlyInAnyOrder(POINT, LINE);
  }

  @Test
  void aBoxThatWrapsAndAnUnknownTypeListVoidTheirMerges() throws IOException {
    addPoint(null, 5, box(0, 10, POINT));
    addPoint(null, 175, box(170, -170));
    GeospatialStatistics merged = merged(Route.MERGE);
    assertThat(merged.bbox).isNull();
    assertThat(merged.geospatial_types).isNullOrEmpty();
  }

  @Test
  void anInputWithoutABoxVoidsTheMergedOne() throws IOException {
    addPoint(null, 5, box(0, 10, POINT));
    addPoint(null, 99, null);
    assertThat(merged(Route.MERGE).bbox).isNull();
  }

  @Test
  void filesInDifferentReferenceSystemsAreNotMerged() throws IOException {
    addPoint("srid:3857", 5, box(0, 10, POINT));
    addPoint("srid:4326", 5, box(0, 10, POINT));
    List<String> systems = new ArrayList<>();
    for (Path file : compact(Route.MERGE).files()) {
      systems.add(FileLayout.of(file).footer().schema.get(1).logicalType.getGEOMETRY().crs);
    }
    assertThat(systems).containsExactly("srid:3857", "srid:4326");
  }
}

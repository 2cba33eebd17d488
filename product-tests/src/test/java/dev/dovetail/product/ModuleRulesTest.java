package dev.dovetail.product;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Who may use what, among format-core, the tiers and the engine. */
class ModuleRulesTest {
  private static final Map<String, String> MODULES =
      Map.of(
          "format-core",
          "dev.dovetail.format",
          "engine",
          "dev.dovetail.engine",
          "rowgroup",
          "dev.dovetail.tier.rowgroup",
          "page",
          "dev.dovetail.tier.page",
          "row",
          "dev.dovetail.tier.row",
          "sort-cluster",
          "dev.dovetail.sort");

  @Test
  void modulesKeepToTheirDependencies() {
    JavaClasses product = new ClassFileImporter().importPackages(MODULES.values());
    var layers = layeredArchitecture().consideringOnlyDependenciesInLayers();
    for (Map.Entry<String, String> module : MODULES.entrySet()) {
      layers = layers.layer(module.getKey()).definedBy(module.getValue() + "..");
      if (!module.getKey().equals("format-core")) {
        layers = layers.whereLayer(module.getKey()).mayNotBeAccessedByAnyLayer();
      }
      noClasses()
          .that()
          .resideOutsideOfPackage(module.getValue() + "..")
          .should()
          .dependOnClassesThat()
          .resideInAPackage(module.getValue() + "..internal..")
          .check(product);
    }
    layers.check(product);
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.dovetail.format.internal.thrift")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.apache.parquet.format..", "shaded.parquet..", "org.apache.thrift..")
        .check(product);
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.apache.iceberg..",
            "org.apache.hadoop..",
            "org.apache.parquet.hadoop..",
            "org.apache.spark..",
            "dev.dovetail.iceberg..",
            "dev.dovetail.cli..")
        .check(product);
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.dovetail.format..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "com.github.luben..",
            "org.xerial..",
            "net.jpountz..",
            "io.airlift..",
            "com.aayushatharva..")
        .check(product);
  }
}

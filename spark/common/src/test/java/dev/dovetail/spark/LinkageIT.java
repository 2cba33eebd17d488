package dev.dovetail.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.apache.xbean.asm9.ClassWriter;
import org.apache.xbean.asm9.Opcodes;
import org.junit.jupiter.api.Test;

/** The table layer is compiled against plain Iceberg, but runs against Spark's relocated one. */
class LinkageIT {
  @Test
  void everythingThatTheJarNamesIsInSparkOrIcebergsRuntime() throws IOException {
    Linker linker = new Linker();
    Map<String, Set<String>> missing = new TreeMap<>();
    int checked = 0;
    try (JarFile jar = new JarFile(Spark.jarOf(DovetailCatalog.class).toFile())) {
      for (JarEntry entry : Collections.list(jar.entries())) {
        if (entry.getName().matches("dev/dovetail/(?!shaded/).*\\.class")) {
          missing.put(entry.getName(), linker.unresolved(jar.getInputStream(entry).readAllBytes()));
          checked++;
        }
      }
    }
    missing.values().removeIf(Set::isEmpty);
    assertThat(missing).isEmpty();
    assertThat(checked).isGreaterThan(200);
  }

  @Test
  void aCallWithAParquetTypeInItsSignatureIsFound() {
    String owner = "org/apache/iceberg/parquet/ParquetSchemaUtil";
    String descriptor = "(Lorg/apache/parquet/schema/MessageType;)Z";
    ClassWriter planted = new ClassWriter(0);
    planted.visit(Opcodes.V17, 0, "Planted", null, "java/lang/Object", null);
    planted
        .visitMethod(0, "run", "()V", null, null)
        .visitMethodInsn(Opcodes.INVOKESTATIC, owner, "hasIds", descriptor, false);
    assertThat(new Linker().unresolved(planted.toByteArray()))
        .contains(owner + ".hasIds" + descriptor)
        .doesNotContain(owner);
  }

  @Test
  void theJarHoldsNoClassThatSparkOrIcebergCouldHave() throws IOException {
    try (JarFile jar = new JarFile(Spark.jarOf(DovetailCatalog.class).toFile())) {
      assertThat(jar.stream().map(JarEntry::getName).filter(name -> name.endsWith(".class")))
          .filteredOn(
              name -> !name.startsWith("dev/dovetail/") && !name.startsWith("com/aayushatharva/"))
          .isEmpty();
    }
  }

  @Test
  void theTestsSeeTheJarAndNoPlainModules() {
    assertThat(Spark.classPath())
        .map(entry -> entry.getFileName().toString())
        .filteredOn(name -> name.matches("(dovetail|iceberg)-.*|classes"))
        .map(name -> name.replaceAll("-\\d.*", ""))
        .containsExactlyInAnyOrder("dovetail-spark", "iceberg-spark-runtime");
  }
}

package dev.dovetail.spark;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.xbean.asm9.ClassReader;
import org.apache.xbean.asm9.ClassWriter;
import org.apache.xbean.asm9.commons.ClassRemapper;
import org.apache.xbean.asm9.commons.Remapper;
import org.apache.xbean.asm9.tree.ClassNode;

/** Resolves everything that a class names against this JVM's class path, without running it. */
final class Linker {
  private final Map<String, Optional<ClassNode>> classes = new HashMap<>();

  /** The classes, methods and fields that are missing. */
  @SuppressWarnings("deprecation") // The ASM of Spark 3.5 has no other constructor of Remapper.
  Set<String> unresolved(byte[] classFile) {
    ClassReader reader = new ClassReader(classFile);
    Set<String> missing = new TreeSet<>();
    Remapper listener =
        new Remapper() {
          @Override
          public String map(String name) {
            // The JVM passes over an annotation that it cannot find.
            if (!name.contains("/annotations/") && find(name).isEmpty()) {
              missing.add(name);
            }
            return name;
          }

          @Override
          public String mapMethodName(String owner, String name, String descriptor) {
            // The compiler has checked the JDK's, some of which take any arguments.
            if (!owner.startsWith("java/")
                && !owner.startsWith("[")
                && !has(owner, name, descriptor)) {
              missing.add(owner + "." + name + descriptor);
            }
            return name;
          }

          @Override
          public String mapFieldName(String owner, String name, String descriptor) {
            return mapMethodName(owner, name, descriptor);
          }
        };
    reader.accept(new ClassRemapper(new ClassWriter(0), listener), ClassReader.SKIP_DEBUG);
    return missing;
  }

  private boolean has(String owner, String name, String descriptor) {
    ClassNode type = find(owner).orElse(null);
    if (type == null) {
      return false;
    }
    if (type.methods.stream().anyMatch(m -> m.name.equals(name) && m.desc.equals(descriptor))
        || type.fields.stream().anyMatch(f -> f.name.equals(name) && f.desc.equals(descriptor))) {
      return true;
    }
    return !name.equals("<init>")
        && Stream.concat(Stream.ofNullable(type.superName), type.interfaces.stream())
            .anyMatch(parent -> has(parent, name, descriptor));
  }

  private Optional<ClassNode> find(String name) {
    return classes.computeIfAbsent(name, Linker::read);
  }

  private static Optional<ClassNode> read(String name) {
    try (InputStream in = ClassLoader.getSystemResourceAsStream(name + ".class")) {
      if (in == null) {
        return Optional.empty();
      }
      ClassNode type = new ClassNode();
      new ClassReader(in).accept(type, ClassReader.SKIP_CODE);
      return Optional.of(type);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

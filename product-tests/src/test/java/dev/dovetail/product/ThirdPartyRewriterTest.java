package dev.dovetail.product;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dovetail.contract.internal.data.Table;
import dev.dovetail.contract.internal.io.FileLayout;
import dev.dovetail.contract.internal.io.ParquetJavaReader;
import dev.dovetail.engine.EngineOptions;
import dev.dovetail.format.spi.ChunkPlan;
import dev.dovetail.format.spi.FileRewriter;
import dev.dovetail.format.spi.Offer;
import dev.dovetail.format.spi.Piece;
import dev.dovetail.format.write.ChunkWriter;
import dev.dovetail.product.support.CompactionTest;
import dev.dovetail.product.support.Output;
import dev.dovetail.product.support.Route;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Rewriters that the engine finds through the context class loader. */
class ThirdPartyRewriterTest extends CompactionTest {
  private static final String SERVICE = "META-INF/services/" + FileRewriter.class.getName();
  private static final String SOURCE =
      """
      import dev.dovetail.format.schema.PhysicalType;
      import dev.dovetail.format.spi.*;
      import dev.dovetail.format.write.ChunkWriter;

      public final class Longs implements FileRewriter {
        public String name() {
          return "longs";
        }

        public Offer offer(Piece piece, ChunkPlan plan) {
          return plan.column().type() == PhysicalType.INT64 && plan.whyDecode(piece) == null
              ? new Offer.Accept(Offer.COPY_COST / 2, "it holds longs")
              : new Offer.Decline("it takes only longs");
        }

        public void rewrite(Piece piece, ChunkWriter out) throws java.io.IOException {
          ((Piece.Slice) piece).read(out.reader(), page -> false, out::write);
        }
      }
      """;

  /** Writes nothing until three threads are inside it at once. */
  public static final class Rendezvous implements FileRewriter {
    private final CountDownLatch arrivals = new CountDownLatch(3);

    @Override
    public String name() {
      return "rendezvous";
    }

    @Override
    public Offer offer(Piece piece, ChunkPlan plan) {
      return new Offer.Accept(0, "it takes everything");
    }

    @Override
    public void rewrite(Piece piece, ChunkWriter out) throws IOException {
      arrivals.countDown();
      try {
        assertThat(arrivals.await(30, TimeUnit.SECONDS)).as("three workers met").isTrue();
      } catch (InterruptedException e) {
        throw new IOException(e);
      }
      ((Piece.Slice) piece).read(out.reader(), page -> false, out::write);
    }
  }

  @BeforeEach
  void addInputs() throws IOException {
    add(
        Table.flat(
            "optional int64 a; optional int32 b; optional binary c;",
            20_000,
            (row, column) -> List.of((long) row, row, "v" + row).get(column)));
    repeatLast();
  }

  @Test
  void aRewriterInAJarOfItsOwnIsChosenForTheColumnsThatItTakes() throws IOException {
    Path classes = register("Longs");
    Path source = Files.writeString(folder.resolve("Longs.java"), SOURCE);
    Path jar = folder.resolve("longs.jar");
    run(
        "javac",
        "-proc:none",
        "-cp",
        System.getProperty("java.class.path"),
        "-d",
        classes.toString(),
        source.toString());
    run("jar", "--create", "--file", jar.toString(), "-C", classes.toString(), ".");

    Output output = compactWith(jar);

    assertThat(output.tiers()).containsExactlyInAnyOrder("longs", "page");
    assertThat(output.result().bytesByTier())
        .containsEntry(
            "longs",
            2 * FileLayout.of(inputs.get(0)).chunks(0).get(0).meta_data.total_compressed_size);
    assertThat(compact(Route.MERGE).tiers()).containsExactly("page");
  }

  @Test
  void severalWorkersBuildOneRowGroupOfOneFileAtOnce() throws IOException {
    Output output = compactWith(register(Rendezvous.class.getName()));
    assertThat(output.tiers()).containsExactly("rendezvous");
    assertThat(output.footer().row_groups).hasSize(1);
  }

  private Path register(String className) throws IOException {
    Path classes = folder.resolve("classes");
    Files.createDirectories(classes.resolve(SERVICE).getParent());
    Files.writeString(classes.resolve(SERVICE), className);
    return classes;
  }

  private static void run(String tool, String... arguments) {
    assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }

  private Output compactWith(Path classPath) throws IOException {
    Thread thread = Thread.currentThread();
    ClassLoader usual = thread.getContextClassLoader();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {classPath.toUri().toURL()}, usual)) {
      thread.setContextClassLoader(loader);
      Output output =
          compact(Route.MERGE, job -> job.engine(EngineOptions.defaults().withThreads(3)));
      assertThat(output.rows().differenceFrom(ParquetJavaReader.read(inputs))).isEmpty();
      return output;
    } finally {
      thread.setContextClassLoader(usual);
    }
  }
}

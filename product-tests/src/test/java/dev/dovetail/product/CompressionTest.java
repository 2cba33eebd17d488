package dev.dovetail.product;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import dev.dovetail.contract.internal.data.Table;
import dev.dovetail.contract.internal.io.FileLayout;
import dev.dovetail.contract.internal.io.InputFormat;
import dev.dovetail.format.meta.Compression;
import dev.dovetail.product.support.CompactionTest;
import dev.dovetail.product.support.Output;
import dev.dovetail.product.support.Route;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** How hard pages are compressed, and by which thread. */
class CompressionTest extends CompactionTest {
  private static final int NUMBERS = 0;
  private static final int TEXT = 1;
  private static final InputFormat PLAIN_PAGES =
      InputFormat.USUAL.withValues(InputFormat.Values.PLAIN).withRows(20_000, Integer.MAX_VALUE);

  @Test
  void zstdSearchesLessOnlyWhereThatCostsNoSize() throws IOException {
    addNumbersAndText();

    Output output = assertKeepsRows(Route.MERGE_AND_RECOMPRESS);

    for (int column : List.of(NUMBERS, TEXT)) {
      List<FileLayout.Page> pages = output.dataPages(column);
      assertThat(pages.stream().mapToDouble(page -> page.body().length).sum())
          .isLessThan(1.01 * pages.stream().mapToDouble(page -> atLevel3(page).length).sum());
    }
    assertThat(output.dataPages(NUMBERS))
        .anySatisfy(page -> assertThat(page.body()).isNotEqualTo(atLevel3(page)));
    assertThat(output.dataPages(TEXT))
        .allSatisfy(page -> assertThat(page.body()).isEqualTo(atLevel3(page)));
  }

  @Test
  void aPageOfZerosSaysNothingOfThoseAfterIt() throws IOException {
    Random random = new Random(1);
    add(
        Table.flat(
            "required int32 n;",
            200_000,
            (row, column) -> row < 20_000 ? 0 : random.nextInt(200_000)),
        PLAIN_PAGES);

    List<FileLayout.Page> pages = compact(Route.RECOMPRESS).dataPages(0);

    assertThat(pages.subList(1, pages.size()))
        .allSatisfy(
            page ->
                assertThat((double) page.body().length).isLessThan(1.01 * atLevel3(page).length));
  }

  @Test
  void aLevelThatIsAskedForIsUsedForEveryPage() throws IOException {
    addNumbersAndText();

    Output output =
        compact(Route.MERGE, Route.MERGE.write().compression(Compression.parse("zstd:3")));

    assertThat(output.dataPages(NUMBERS))
        .allSatisfy(page -> assertThat(page.body()).isEqualTo(atLevel3(page)));
  }

  @Test
  void spareThreadsChangeNoByte() throws IOException {
    addNumbersAndText();
    Route route = Route.MERGE_AND_RECOMPRESS;

    Output alone = compact(route, job -> job.engine(route.engine().withThreads(1)));
    Output helped = compact(route, job -> job.engine(route.engine().withThreads(8)));

    assertThat(Files.mismatch(alone.files().get(0), helped.files().get(0))).isEqualTo(-1);
  }

  private void addNumbersAndText() throws IOException {
    Random random = new Random(1);
    List<String> words =
        random.longs(3000, 1000, 1L << 36).mapToObj(word -> Long.toString(word, 36)).toList();
    add(
        Table.flat(
            "required int32 n; required binary t (STRING);",
            100_000,
            (row, column) ->
                column == NUMBERS
                    ? (Object) random.nextInt(200_000)
                    : random
                        .ints(3, 0, words.size())
                        .mapToObj(words::get)
                        .collect(Collectors.joining(" "))),
        PLAIN_PAGES);
    repeatLast();
  }

  private static byte[] atLevel3(FileLayout.Page page) {
    return Zstd.compress(Zstd.decompress(page.body(), page.header().uncompressed_page_size), 3);
  }
}

package dev.dovetail.format.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalSinkTest {
  @TempDir Path temp;
  private final byte[] bytes = new byte[34 << 20];
  private Path input;
  private Path output;

  @BeforeEach
  void writeInput() throws IOException {
    new Random(1).nextBytes(bytes);
    input = Files.write(temp.resolve("in"), bytes);
    output = temp.resolve("out");
  }

  @Test
  void copiesOfAnySizeAndWritesFollowEachOther() throws IOException {
    ByteArrayOutputStream expected = new ByteArrayOutputStream();
    try (ByteSource source = LocalSourceFile.of(input).open();
        ByteSink sink = new LocalTargetFile(output).create()) {
      for (int length : new int[] {0, 1, 300_000, 5000, (32 << 20) + 77, 256 << 10}) {
        sink.write(new Bytes(bytes, 0, 3));
        expected.write(bytes, 0, 3);
        sink.copy(source, new ByteRange(1001, length));
        expected.write(bytes, 1001, length);
      }
      sink.finish();
    }

    assertThat(Arrays.mismatch(Files.readAllBytes(output), expected.toByteArray())).isEqualTo(-1);
  }

  @Test
  void anInputThatShrinksFailsTheCopy() throws IOException {
    try (ByteSource source = LocalSourceFile.of(input).open();
        ByteSink sink = new LocalTargetFile(output).create()) {
      Files.write(input, new byte[1 << 20]);

      assertThatThrownBy(() -> sink.copy(source, new ByteRange(0, 2 << 20)))
          .hasMessage(input + ": the file changed while it was being read");
    }
  }
}

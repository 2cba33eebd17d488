package dev.dovetail.format.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LocalStoreTest {
  @TempDir Path temp;

  @ParameterizedTest
  @CsvSource({"S%C3%A3o%20Paulo, São Paulo", "a%2520b%3Ac, a%20b:c", "%F0%9F%92%80, 💀"})
  void namesAreTheirBytesReadAsUtf8InAnyLocale(String escaped, String name) throws IOException {
    Path file = Files.createFile(Path.of(URI.create(temp.toUri() + escaped)));

    assertThat(Location.of(temp).list()).extracting(StoreEntry::fileName).containsExactly(name);
    assertThat(LocalStore.path(Location.of(temp).resolve(name))).isEqualTo(file);
  }

  @Test
  void aNameThatIsNotUtf8KeepsItsBytes() throws IOException {
    Path latin1 = Files.createDirectory(Path.of(URI.create(temp.toUri() + "K%F6ln")));

    Location listed = Location.of(temp).list().get(0).location();

    assertThat(LocalStore.path(listed)).isEqualTo(latin1);
    assertThat(LocalStore.path(Location.of(latin1.getFileName()))).isEqualTo(latin1.getFileName());
  }

  @Test
  void aRenameNeverReplacesAFile() throws IOException {
    Location from = Location.of(Files.writeString(temp.resolve("a"), "a"));
    Location to = Location.of(Files.writeString(temp.resolve("b"), "b"));

    assertThatThrownBy(() -> ((Store.Renames) from.store()).rename(from, to))
        .isInstanceOf(FileAlreadyExistsException.class);
    assertThat(temp.resolve("b")).hasContent("b");
  }

  @Test
  void aFileIsHeldUntilItIsReleased() throws IOException {
    Location file = Location.of(temp.resolve("lock"));
    Store.Locks store = (Store.Locks) file.store();

    Closeable hold = store.hold(file);
    assertThat(store.isHeld(file)).isTrue();
    hold.close();
    assertThat(store.isHeld(file)).isFalse();
  }
}

package dev.dovetail.cli;

import dev.dovetail.catalog.StoreFailures;
import dev.dovetail.engine.folder.UnfinishedSwapException;
import dev.dovetail.iceberg.CommitUnknownException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** What a user is told of an exception: its cause and the way out, and the exit status. */
record Failure(int status, String message) {
  private static final int DEEPEST_CAUSE = 20;

  static Failure of(Throwable thrown, String command) {
    if (thrown instanceof CommandException chosen) {
      return new Failure(chosen.status(), text(chosen));
    }
    if (thrown instanceof UnfinishedSwapException || thrown instanceof CommitUnknownException) {
      return new Failure(ExitStatus.COMMIT_UNKNOWN, text(thrown));
    }
    if (thrown instanceof ParameterException wrong) {
      return new Failure(
          ExitStatus.USAGE, text(wrong) + suggestion(wrong) + " (see " + command + " --help)");
    }
    if (isCausedBy(thrown, OutOfMemoryError.class)) {
      long heap = Runtime.getRuntime().maxMemory();
      return failed(
          "out of memory in a heap of "
              + ByteSize.format(heap)
              + "; give Java more, as in "
              + ByteSize.heapOption(2 * heap)
              + ", or lower --threads, --memory or --row-group-size");
    }
    if (Thread.currentThread().isInterrupted()
        || isCausedBy(thrown, InterruptedException.class)
        || isCausedBy(thrown, ClosedByInterruptException.class)) {
      return failed("interrupted");
    }
    Optional<String> missing = StoreFailures.missingPart(thrown);
    if (missing.isPresent()) {
      return failed(missing.get());
    }

    if (thrown instanceof UncheckedIOException wrapper && wrapper.getCause() != null) {
      return of(wrapper.getCause(), command);
    }
    if (thrown instanceof InvalidPathException path) {
      return failed("the locale cannot spell '" + path.getInput() + "'; set LC_ALL=C.UTF-8");
    }
    if (thrown instanceof IllegalArgumentException || thrown instanceof TypeConversionException) {
      return new Failure(ExitStatus.USAGE, text(thrown));
    }
    if (thrown instanceof FileSystemException file && file.getReason() == null) {
      return failed(text(file) + ": " + reason(file));
    }
    if (thrown instanceof IOException && text(thrown).endsWith("No space left on device")) {
      return failed(text(thrown) + "; make room for the output, or put it on another disk");
    }
    if (StoreFailures.isFromStore(thrown)) {
      return failed(StoreFailures.reason(thrown));
    }
    return failed(
        thrown instanceof IOException
            ? text(thrown)
            : "unexpected " + thrown + " (--verbose shows where)");
  }

  private static Failure failed(String message) {
    return new Failure(ExitStatus.FAILED, message);
  }

  private static String text(Throwable thrown) {
    return Objects.requireNonNullElse(thrown.getMessage(), thrown.toString());
  }

  private static String suggestion(ParameterException wrong) {
    if (wrong instanceof UnmatchedArgumentException unmatched
        && unmatched.isUnknownOption()
        && !unmatched.getSuggestions().isEmpty()) {
      return "; did you mean " + String.join(" or ", unmatched.getSuggestions()) + "?";
    }
    return "";
  }

  private static boolean isCausedBy(Throwable thrown, Class<? extends Throwable> kind) {
    return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
        .limit(DEEPEST_CAUSE)
        .anyMatch(kind::isInstance);
  }

  /** For these, the JDK's message is only the path. */
  private static String reason(FileSystemException e) {
    if (e instanceof NoSuchFileException) {
      return "no such file or folder";
    } else if (e instanceof AccessDeniedException) {
      return "permission denied";
    } else if (e instanceof FileAlreadyExistsException) {
      return "it exists already; choose another name";
    } else if (e instanceof DirectoryNotEmptyException) {
      return "the folder is not empty; choose a new or empty one";
    } else if (e instanceof NotDirectoryException) {
      return "it is not a folder";
    } else if (e instanceof FileSystemLoopException) {
      return "symbolic links form a loop here; remove the link";
    }
    return e.getClass().getSimpleName();
  }
}

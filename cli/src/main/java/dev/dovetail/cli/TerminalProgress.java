package dev.dovetail.cli;

import java.io.PrintWriter;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarConsumer;
import me.tongfei.progressbar.ProgressBarStyle;

/** A bar on one line, which is wiped when the job ends. */
final class TerminalProgress implements Progress {
  private static final int WIDTH = 79;
  private static final int REDRAW_MILLIS = 200;

  private final ProgressBar bar;

  TerminalProgress(PrintWriter terminal, String task, long totalBytes) {
    bar =
        new ProgressBarBuilder()
            .setTaskName(task)
            .setInitialMax(totalBytes)
            .setUnit(" MiB", 1 << 20)
            .setStyle(ProgressBarStyle.ASCII)
            .setUpdateIntervalMillis(REDRAW_MILLIS)
            .continuousUpdate()
            .setConsumer(new Line(terminal))
            .build();
  }

  @Override
  public void advance(long inputBytes) {
    bar.stepBy(inputBytes);
  }

  @Override
  public void close() {
    bar.close();
  }

  /** The library's own consumer loads native code to ask for the terminal's width. */
  private static final class Line implements ProgressBarConsumer {
    private final PrintWriter terminal;
    private boolean closed;

    Line(PrintWriter terminal) {
      this.terminal = terminal;
    }

    @Override
    public int getMaxRenderedLength() {
      return WIDTH;
    }

    @Override
    public synchronized void accept(String rendered) {
      if (!closed) {
        terminal.print("\r" + rendered);
        terminal.flush();
      }
    }

    @Override
    public synchronized void close() {
      accept(" ".repeat(WIDTH) + "\r");
      closed = true;
    }
  }
}

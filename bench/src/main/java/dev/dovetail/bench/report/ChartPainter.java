package dev.dovetail.bench.report;

import java.awt.Color;
import java.awt.Font;
import java.awt.FontFormatException;
import java.awt.Paint;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jfree.chart.ChartUtils;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.axis.CategoryAxis;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.labels.ItemLabelAnchor;
import org.jfree.chart.labels.ItemLabelPosition;
import org.jfree.chart.labels.StandardCategoryItemLabelGenerator;
import org.jfree.chart.plot.CategoryPlot;
import org.jfree.chart.plot.PlotOrientation;
import org.jfree.chart.renderer.category.BarRenderer;
import org.jfree.chart.renderer.category.StandardBarPainter;
import org.jfree.chart.ui.TextAnchor;
import org.jfree.data.category.CategoryDataset;
import org.jfree.data.category.DefaultCategoryDataset;

/** Draws charts as PNG files, with no display and no installed font. */
final class ChartPainter {
  private static final String FONT = "/net/sf/jasperreports/fonts/dejavu/DejaVuSans.ttf";
  private static final Color DOVETAIL = new Color(0x1F6FB2);
  private static final Color PEER = new Color(0xA6A6A6);
  private static final int WIDTH = 900;
  private static final int BAR_HEIGHT = 24;
  private static final int FRAME_HEIGHT = 80;

  private final Font font;

  ChartPainter() throws IOException {
    System.setProperty("java.awt.headless", "true");
    // On a machine without fonts the JDK fails, even for a font that it is handed, unless it gets a
    // font configuration of its own.
    Path configuration = Files.createTempFile("fontconfig", ".properties");
    try (InputStream file = Objects.requireNonNull(ChartPainter.class.getResourceAsStream(FONT))) {
      Files.writeString(configuration, "version=1\nsequence.allfonts=default\n");
      System.setProperty("sun.awt.fontconfig", configuration.toString());
      font = Font.createFont(Font.TRUETYPE_FONT, file).deriveFont(13f);
    } catch (FontFormatException e) {
      throw new IOException(e);
    } finally {
      Files.delete(configuration);
    }
  }

  void paint(BarChart chart, Path file) throws IOException {
    DefaultCategoryDataset data = new DefaultCategoryDataset();
    chart.bars().forEach(bar -> data.addValue(bar.value(), "", bar.label()));
    CategoryAxis names = new CategoryAxis();
    names.setTickLabelFont(font);
    names.setMaximumCategoryLabelWidthRatio(0.45f);
    names.setLowerMargin(0.01);
    names.setUpperMargin(0.01);
    NumberAxis values = new NumberAxis();
    values.setTickLabelFont(font);
    values.setUpperMargin(0.12);
    CategoryPlot plot = new CategoryPlot(data, names, values, renderer(chart));
    plot.setOrientation(PlotOrientation.HORIZONTAL);
    plot.setOutlineVisible(false);
    JFreeChart picture = new JFreeChart(chart.title(), font.deriveFont(17f), plot, false);
    picture.setBackgroundPaint(Color.WHITE);
    ChartUtils.saveChartAsPNG(
        file.toFile(), picture, WIDTH, FRAME_HEIGHT + BAR_HEIGHT * chart.bars().size());
  }

  private BarRenderer renderer(BarChart chart) {
    BarRenderer renderer =
        new BarRenderer() {
          @Override
          public Paint getItemPaint(int series, int bar) {
            return chart.bars().get(bar).dovetail() ? DOVETAIL : PEER;
          }
        };
    renderer.setBarPainter(new StandardBarPainter());
    renderer.setShadowVisible(false);
    renderer.setDefaultItemLabelsVisible(true);
    renderer.setDefaultItemLabelFont(font);
    renderer.setDefaultPositiveItemLabelPosition(
        new ItemLabelPosition(ItemLabelAnchor.OUTSIDE3, TextAnchor.CENTER_LEFT));
    renderer.setDefaultItemLabelGenerator(
        new StandardCategoryItemLabelGenerator() {
          @Override
          public String generateLabel(CategoryDataset data, int series, int bar) {
            return chart.format().apply(chart.bars().get(bar).value());
          }
        });
    return renderer;
  }
}

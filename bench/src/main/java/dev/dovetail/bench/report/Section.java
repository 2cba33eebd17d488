package dev.dovetail.bench.report;

/** A suite's part of the report. The text is Markdown. */
public record Section(String title, String text, MarkdownTable table, BarChart chart) {}

package dev.dovetail.cli;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.commonmark.ext.heading.anchor.IdGenerator;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.text.TextContentRenderer;

/** A page of the manual. */
record Page(Path file, Node document) {
  static Page read(Path file) throws IOException {
    return new Page(file, Parser.builder().build().parse(Files.readString(file)));
  }

  /** The README, and then the pages of its table of contents in their order. */
  static List<Page> manual(Path root) throws IOException {
    Path readme = root.resolve("README.md");
    List<Page> pages = new ArrayList<>(List.of(read(readme)));
    Matcher row =
        Pattern.compile("(?m)^\\| \\[.+?]\\((docs/.+?)\\)").matcher(Files.readString(readme));
    while (row.find()) {
      pages.add(read(root.resolve(row.group(1))));
    }
    return pages;
  }

  List<Example> examples() {
    return nodes(document, FencedCodeBlock.class)
        .filter(block -> "sh".equals(block.getInfo()))
        .flatMap(block -> block.getLiteral().replace("\\\n", "").lines())
        .filter(line -> line.matches("(\\./)?dovetail .*"))
        .map(line -> new Example(file.getFileName().toString(), line))
        .toList();
  }

  List<URI> relativeLinks() {
    return Stream.concat(
            nodes(document, Link.class).map(Link::getDestination),
            nodes(document, Image.class).map(Image::getDestination))
        .map(URI::create)
        .filter(link -> !link.isAbsolute())
        .toList();
  }

  List<String> anchors() {
    IdGenerator ids = IdGenerator.builder().build();
    TextContentRenderer text = TextContentRenderer.builder().build();
    return nodes(document, Heading.class)
        .map(text::render)
        .map(String::strip)
        .map(ids::generateId)
        .toList();
  }

  private static <T> Stream<T> nodes(Node parent, Class<T> type) {
    return Stream.iterate(parent.getFirstChild(), Objects::nonNull, Node::getNext)
        .flatMap(node -> type.isInstance(node) ? Stream.of(type.cast(node)) : nodes(node, type));
  }
}

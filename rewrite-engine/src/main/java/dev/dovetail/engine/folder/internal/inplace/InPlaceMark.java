package dev.dovetail.engine.folder.internal.inplace;

import dev.dovetail.engine.folder.InPlaceOptions;
import dev.dovetail.engine.folder.internal.FolderJob;
import dev.dovetail.format.meta.Footer;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.UUID;

/**
 * The footer key by which a later run knows that it would only write the same file again.
 *
 * @param settings a digest of the options that shape an output
 */
public record InPlaceMark(long run, String settings) {
  public static final String FOOTER_KEY = "dovetail.in-place";

  static InPlaceMark of(long run, FolderJob job, InPlaceOptions options) {
    String settings = job.settings() + Boolean.TRUE.equals(options.bucketed());
    String digest = UUID.nameUUIDFromBytes(settings.getBytes(StandardCharsets.UTF_8)).toString();
    return new InPlaceMark(run, "version=1 settings=" + digest);
  }

  Map<String, String> footerKeys() {
    return Map.of(FOOTER_KEY, settings + " run=" + run);
  }

  /** The mark of a file that some run wrote with these settings; empty for any other. */
  String on(Footer footer) {
    String mark = footer.keyValues().get(FOOTER_KEY);
    return mark != null && mark.startsWith(settings + " ") ? mark : "";
  }
}

package dev.dovetail.iceberg.inspect;

import java.util.List;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.ScanTaskUtil;

/**
 * The delete files of one kind that apply to some data file.
 *
 * @param records deleted positions or keys
 */
public record DeleteSummary(Kind kind, long files, long records, long bytes) {
  /** How rows are named. */
  public enum Kind {
    POSITION,
    VECTOR,
    EQUALITY;

    static Kind of(DeleteFile file) {
      if (file.content() == FileContent.EQUALITY_DELETES) {
        return EQUALITY;
      }
      return ContentFileUtil.isDV(file) ? VECTOR : POSITION;
    }
  }

  static DeleteSummary of(Kind kind, List<DeleteFile> files) {
    return new DeleteSummary(
        kind,
        files.size(),
        files.stream().mapToLong(DeleteFile::recordCount).sum(),
        files.stream().mapToLong(ScanTaskUtil::contentSizeInBytes).sum());
  }
}

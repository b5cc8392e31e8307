import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.fs.ContentSummary;
import org.apache.hadoop.fs.QuotaUsage;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.fs.permission.AclStatus;
import org.apache.hadoop.hdfs.DFSClient;
import org.apache.hadoop.hdfs.DFSUtilClient;
import org.apache.hadoop.hdfs.protocol.DirectoryListing;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.apache.hadoop.hdfs.protocol.LocatedBlocks;
import org.apache.hadoop.hdfs.protocol.SnapshotDiffReport;
import org.apache.hadoop.io.MD5Hash;

/** HDFS's answers as text, without what two clusters can't share: ids, addresses and the clock. */
final class Views {
  /** The test sets only times below this one. Any other time came from a NameNode's clock. */
  static final int SET_TIMES_BELOW_MS = 1_000_000;

  static String status(HdfsFileStatus status) {
    if (status == null) return "absent";
    return ("%s '%s' %s %s:%s length=%d replication=%d block=%d modified=%s accessed=%s children=%d"
            + " policy=%d acl=%b snapshottable=%b")
        .formatted(
            status.isDirectory() ? "folder" : "file",
            status.getLocalName(),
            status.getPermission(),
            status.getOwner(),
            status.getGroup(),
            status.getLen(),
            status.getReplication(),
            status.getBlockSize(),
            time(status.getModificationTime()),
            time(status.getAccessTime()),
            status.getChildrenNum(),
            status.getStoragePolicy(),
            status.hasAcl(),
            status.isSnapshotEnabled());
  }

  static String page(DirectoryListing page) {
    if (page == null) return "absent";
    var entries = List.of(page.getPartialListing()).stream().map(Views::status).toList();
    return entries + " and " + page.getRemainingEntries() + " more";
  }

  static List<HdfsFileStatus> children(DFSClient client, String path) throws IOException {
    List<HdfsFileStatus> children = new ArrayList<>();
    byte[] after = HdfsFileStatus.EMPTY_NAME;
    while (true) {
      DirectoryListing page = client.listPaths(path, after);
      children.addAll(List.of(page.getPartialListing()));
      if (!page.hasMore()) return children;
      after = page.getLastName();
    }
  }

  static String content(DFSClient client, String path) throws IOException {
    try (InputStream in = client.open(path)) {
      byte[] bytes = in.readAllBytes();
      return bytes.length + " bytes, MD5 " + MD5Hash.digest(bytes);
    }
  }

  /** Takes a client whose combine mode is COMPOSITE_CRC. */
  static String checksums(DFSClient client, String path, long length) throws IOException {
    return client.getFileChecksum(path, length) + " " + client.getFileChecksumWithCombineMode(path, length);
  }

  static String snapshotDiff(DFSClient client, String path, String from, String to) throws IOException {
    SnapshotDiffReport report =
        DFSUtilClient.getSnapshotDiffReport(
            path, from, to, client::getSnapshotDiffReport, client::getSnapshotDiffReportListing);
    return report.getDiffList().toString();
  }

  static String blocks(LocatedBlocks located) {
    var blocks =
        located.getLocatedBlocks().stream().map(b -> b.getStartOffset() + "+" + b.getBlockSize());
    return "%s of %d, open=%b, complete=%b"
        .formatted(
            blocks.toList(),
            located.getFileLength(),
            located.isUnderConstruction(),
            located.isLastBlockComplete());
  }

  static String acl(AclStatus acl) {
    return acl + " " + acl.getPermission();
  }

  static Map<String, String> xattrs(Map<String, byte[]> values) {
    Map<String, String> texts = new TreeMap<>();
    values.forEach((name, value) -> texts.put(name, value == null ? null : HexFormat.of().formatHex(value)));
    return texts;
  }

  static String summary(ContentSummary summary) {
    return "length=%d files=%d folders=%d %s, in snapshots: length=%d files=%d folders=%d space=%d"
        .formatted(
            summary.getLength(),
            summary.getFileCount(),
            summary.getDirectoryCount(),
            usage(summary),
            summary.getSnapshotLength(),
            summary.getSnapshotFileCount(),
            summary.getSnapshotDirectoryCount(),
            summary.getSnapshotSpaceConsumed());
  }

  static String usage(QuotaUsage usage) {
    var byType =
        StorageType.getTypesSupportingQuota().stream()
            .map(type -> type + "=" + usage.getTypeConsumed(type) + "/" + usage.getTypeQuota(type));
    return "names=%d/%d space=%d/%d %s"
        .formatted(
            usage.getFileAndDirectoryCount(),
            usage.getQuota(),
            usage.getSpaceConsumed(),
            usage.getSpaceQuota(),
            byType.toList());
  }

  private static String time(long ms) {
    return ms < SET_TIMES_BELOW_MS ? Long.toString(ms) : "clock";
  }
}

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hdfs.DFSClient;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;

/** What is in a folder of the differential test, at any depth. */
record Tree(List<String> files, List<String> folders, List<String> snapshots, List<String> entries) {
  /** What listings tell. Snapshots are named, but not entered. */
  static Tree list(DFSClient client, String root) throws IOException {
    return read(client, root, false);
  }

  /** Everything: content, ACLs, attributes and quotas, in snapshots too. */
  static Tree inspect(DFSClient client, String root) throws IOException {
    return read(client, root, true);
  }

  List<String> without(Tree other) {
    return entries.stream().filter(entry -> !other.entries.contains(entry)).toList();
  }

  private static Tree read(DFSClient client, String root, boolean deeply) throws IOException {
    Tree tree = new Tree(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    tree.add(client, root, client.getFileInfo(root), deeply);
    return tree;
  }

  private void add(DFSClient client, String path, HdfsFileStatus status, boolean deeply)
      throws IOException {
    entries.add(path + " " + Views.status(status));
    if (deeply) addDetails(client, path, status);
    (status.isDirectory() ? folders : files).add(path);
    if (!status.isDirectory()) return;
    for (HdfsFileStatus child : Views.children(client, path)) {
      add(client, path + "/" + child.getLocalName(), child, deeply);
    }
    if (!status.isSnapshotEnabled() || path.contains("/.snapshot/")) return;
    for (HdfsFileStatus snapshot : Views.children(client, path + "/.snapshot")) {
      String snapshotPath = path + "/.snapshot/" + snapshot.getLocalName();
      snapshots.add(snapshotPath);
      if (deeply) add(client, snapshotPath, snapshot, true);
    }
  }

  private void addDetails(DFSClient client, String path, HdfsFileStatus status) throws IOException {
    entries.add(path + " acl " + Views.acl(client.getAclStatus(path)));
    entries.add(path + " xattrs " + Views.xattrs(client.getXAttrs(path)));
    entries.add(path + " summary " + Views.summary(client.getNamenode().getContentSummary(path)));
    if (status.isFile()) entries.add(path + " content " + Views.content(client, path));
  }
}

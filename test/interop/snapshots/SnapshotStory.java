import java.net.URI;
import java.util.concurrent.Callable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.*;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.*;
import org.apache.hadoop.ipc.RemoteException;

/** Goes through snapshots and quotas on each file system that is named, and prints all that it sees. */
public class SnapshotStory {
  private static final Path ROOT = new Path("/d");
  private static DistributedFileSystem fs;

  public static void main(String[] urls) throws Exception {
    for (String url : urls) {
      System.out.println("=====");
      fs = (DistributedFileSystem) FileSystem.get(URI.create(url), new Configuration());
      snapshots();
      quotas();
    }
    System.exit(0);
  }

  private static void snapshots() throws Exception {
    for (String name : "gone grown cut one/foo/bar/f two/g".split(" ")) write("/d/" + name, 1000);
    fs.allowSnapshot(ROOT);
    fs.createSnapshot(ROOT, "s");
    fs.delete(new Path("/d/gone"), false);
    try (FSDataOutputStream out = fs.append(new Path("/d/grown"))) {
      out.write(new byte[77]);
    }
    show(() -> fs.getContentSummary(ROOT).toString(true) + fs.getContentSummary(ROOT).toSnapshot(false));
    fs.truncate(new Path("/d/cut"), 10);
    while (!fs.isFileClosed(new Path("/d/cut"))) Thread.sleep(50);
    fs.rename(new Path("/d/one/foo/bar"), new Path("/d/two/bar"));
    fs.rename(new Path("/d/one/foo"), new Path("/d/two/bar/foo"));
    try (FSDataOutputStream open = fs.create(new Path("/d/open"), (short) 1)) {
      open.write(new byte[5]);
      open.hflush();
      fs.createSnapshot(ROOT, "t");
      open.write(new byte[5]);
    }

    for (String pair : "s,t t,s s, ,s s,s s,x".split(" ")) {
      String[] names = pair.split(",", -1);
      show(() -> fs.getSnapshotDiffReport(ROOT, names[0], names[1]).getDiffList());
    }
    for (String name : "s/gone s/grown s/cut t/cut t/open s/one/foo/bar/f s/open".split(" ")) {
      show(() -> name + " " + fs.open(new Path("/d/.snapshot/" + name)).readAllBytes().length);
    }
    show(() -> fs.getFileChecksum(new Path("/d/.snapshot/s/grown")));
    for (FileStatus status : fs.listStatus(new Path("/d/.snapshot"))) show(() -> status.getPath().getName());
    for (SnapshotStatus status : fs.getSnapshotListing(ROOT)) show(status::getFullPath);
    for (SnapshottableDirectoryStatus status : fs.getSnapshottableDirListing()) {
      show(() -> status.getFullPath() + " " + status.getSnapshotNumber() + " " + status.getSnapshotQuota());
    }
    for (String path : "/d /d/.snapshot /d/.snapshot/s /d/one/.snapshot".split(" ")) {
      show(() -> fs.getFileStatus(new Path(path)).isSnapshotEnabled());
      show(() -> fs.getFileStatus(new Path(path)).getPermission());
    }
    show(() -> fs.getContentSummary(new Path("/d/.snapshot/s")));
    show(() -> fs.getContentSummary(new Path("/d/.snapshot")));
    show(() -> fs.listStatus(new Path("/d/one/.snapshot")));
    show(() -> fs.mkdirs(new Path("/d/.snapshot/x")));
    show(() -> fs.mkdirs(new Path("/d/one/.snapshot")));
    show(() -> fs.delete(ROOT, true));
    show(() -> fs.rename(ROOT, new Path("/e")));
    show(() -> fs.createSnapshot(ROOT, "s"));
    show(() -> fs.createSnapshot(ROOT, "a:b"));
    show(() -> fs.createSnapshot(new Path("/d/cut"), "s"));
    for (String name : "s t".split(" ")) fs.deleteSnapshot(ROOT, name);
    show(() -> fs.getQuotaUsage(ROOT));
  }

  private static void quotas() throws Exception {
    Path folder = new Path("/q");
    write("/q/f", 1000);
    fs.setQuota(folder, 4, 1500);
    show(() -> fs.mkdirs(new Path("/q/a/b/c")));
    show(() -> fs.getQuotaUsage(folder));
    show(() -> fs.setReplication(new Path("/q/f"), (short) 2));
    show(() -> fs.append(new Path("/q/f")));
    show(() -> fs.truncate(new Path("/q/f"), 10));
    show(() -> fs.rename(new Path("/d/cut"), new Path("/q/cut")));
    fs.setQuota(folder, HdfsConstants.QUOTA_RESET, HdfsConstants.QUOTA_RESET);
    fs.setStoragePolicy(folder, "HOT");
    fs.setQuotaByStorageType(folder, StorageType.DISK, 1005);
    show(() -> fs.rename(new Path("/d/cut"), new Path("/q/cut")));
    show(() -> fs.getQuotaUsage(folder).getTypeConsumed(StorageType.DISK));
    show(() -> fs.getQuotaUsage(new Path("/")).getQuota());
  }

  private static void write(String path, int length) throws Exception {
    try (FSDataOutputStream out = fs.create(new Path(path), (short) 1)) {
      out.write(new byte[length]);
    }
  }

  private static void show(Callable<Object> step) {
    try {
      System.out.println(step.call());
    } catch (Exception e) {
      String type = e instanceof RemoteException remote ? remote.getClassName() : e.getClass().getName();
      // Hadoop's server adds a stack trace, which also hides what the client then adds to the message.
      String message = e.getMessage().lines().findFirst().orElse("");
      System.out.println(type + ": " + message.replaceFirst("(?<=Is not a directory).*", ""));
    }
  }
}

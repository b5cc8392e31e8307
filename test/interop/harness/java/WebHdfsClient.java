import com.google.gson.Gson;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * {@code WebHdfsClient ROOT} runs the common script (see hdfs-clients.test.ts) over webhdfs://, and
 * then describes the result over both webhdfs:// and hdfs://.
 */
public final class WebHdfsClient {
  private static final int CUT = 1_100_003;

  public static void main(String[] args) throws IOException {
    Configuration conf = new Configuration();
    FileSystem rpc = FileSystem.get(conf);
    FileSystem fs = FileSystem.get(URI.create("webhdfs://" + conf.get("dfs.namenode.http-address")), conf);
    Path root = new Path(args[0]);
    Path draft = new Path(root, "draft");
    Path copy = new Path(root, "copy");
    Path doomed = new Path(root, "doomed");

    byte[] content = read(fs, new Path("/given/content"));
    write(fs.create(draft), Arrays.copyOf(content, CUT));
    write(fs.append(draft), Arrays.copyOfRange(content, CUT, content.length));
    fs.rename(draft, copy);
    fs.setPermission(copy, new FsPermission("600"));

    RemoteIterator<FileStatus> names = fs.listStatusIterator(new Path("/given/names"));
    while (names.hasNext()) {
      Path given = names.next().getPath();
      write(fs.create(new Path(root + "/names/" + given.getName())), read(fs, given));
    }

    fs.createNewFile(doomed);
    fs.delete(doomed, false);

    byte[] middle = new byte[8];
    try (FSDataInputStream in = fs.open(copy)) {
      in.readFully(CUT - 4, middle);
    }
    fs.modifyAclEntries(root, AclEntry.parseAclSpec("user:alice:r-x,default:group:staff:r--", true));
    fs.setXAttr(root, "user.origin", new byte[] {0, -1, '+'});
    fs.setStoragePolicy(root, "WARM");

    System.out.println(
        new Gson()
            .toJson(
                Map.of(
                    "middle", HexFormat.of().formatHex(middle),
                    "missing", !fs.exists(doomed),
                    "files", fs.getContentSummary(root).getFileCount(),
                    "overHttp", describe(fs, root, copy),
                    "overRpc", describe(rpc, root, copy))));
  }

  private static List<String> describe(FileSystem fs, Path folder, Path file) throws IOException {
    List<Object> facts = new ArrayList<>();
    facts.addAll(List.of(fs.listStatus(folder)));
    facts.addAll(fs.getAllStoragePolicies());
    facts.add(fs.getFileStatus(folder).hasAcl());
    facts.add(fs.getAclStatus(folder));
    facts.add(Arrays.toString(fs.getXAttr(folder, "user.origin")));
    facts.add(fs.listXAttrs(folder));
    facts.add(fs.getStoragePolicy(file));
    facts.add(fs.getContentSummary(folder));
    facts.add(fs.getQuotaUsage(folder));
    facts.add(fs.getFileChecksum(file));
    facts.add(fs.getFileBlockLocations(file, 0, Long.MAX_VALUE).length);
    facts.add(fs.getServerDefaults(file).getBlockSize());
    facts.add(fs.getTrashRoot(file));
    facts.add(fs.getHomeDirectory());
    return facts.stream().map(fact -> fact.toString().replace(fs.getUri().toString(), "")).toList();
  }

  private static byte[] read(FileSystem fs, Path path) throws IOException {
    try (FSDataInputStream in = fs.open(path)) {
      return in.readAllBytes();
    }
  }

  private static void write(OutputStream out, byte[] data) throws IOException {
    try (out) {
      out.write(data);
    }
  }
}

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.TreeMap;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.MiniYARNCluster;

/**
 * {@code MiniCluster DATA_NODES NODE_MANAGERS} prints "ready" and its addresses as JSON. Then it
 * reads one command a line, {@code [ID, NAME, ARGS...]}, and answers each with "done ID".
 */
public final class MiniCluster {
  private static final long REGISTRATION_TIMEOUT_MS = 120_000;
  private static final List<String> YARN_ADDRESS_KEYS =
      List.of(
          YarnConfiguration.RM_ADDRESS,
          YarnConfiguration.RM_ADMIN_ADDRESS,
          YarnConfiguration.RM_SCHEDULER_ADDRESS,
          YarnConfiguration.RM_WEBAPP_ADDRESS);

  private final Map<String, String> addresses = new TreeMap<>();
  private MiniDFSCluster hdfs;
  private List<DataNode> dataNodes;

  public static void main(String[] args) throws Exception {
    int dataNodes = Integer.parseInt(args[0]);
    int nodeManagers = Integer.parseInt(args[1]);
    MiniCluster cluster = new MiniCluster();
    if (dataNodes > 0) cluster.startHdfs(dataNodes);
    if (nodeManagers > 0) cluster.startYarn(nodeManagers);

    Gson json = new Gson();
    System.out.println("ready " + json.toJson(cluster.addresses));
    for (Scanner lines = new Scanner(System.in, UTF_8); lines.hasNextLine(); ) {
      String[] words = json.fromJson(lines.nextLine(), String[].class);
      switch (words[1]) {
        case "killDataNode" -> cluster.killDataNode(Integer.parseInt(words[2]));
        case "writeFile" -> cluster.writeFile(words[2], words[3]);
        default -> throw new IllegalArgumentException("Unknown command " + words[1]);
      }
      System.out.println("done " + words[0]);
    }
  }

  private void startHdfs(int count) throws IOException {
    hdfs =
        new MiniDFSCluster.Builder(new HdfsConfiguration())
            .numDataNodes(count)
            .skipFsyncForTesting(false)
            // That wait sleeps for whole seconds, and an empty cluster is never in safe mode.
            .waitSafeMode(false)
            .build();
    hdfs.waitActive();
    Recount.offer(hdfs.getNamesystem());
    dataNodes = List.copyOf(hdfs.getDataNodes());
    addresses.put("fs.defaultFS", "hdfs://127.0.0.1:" + hdfs.getNameNodePort());
    addresses.put(
        "dfs.namenode.http-address", "127.0.0.1:" + hdfs.getNameNode().getHttpAddress().getPort());
  }

  private void startYarn(int count) throws Exception {
    YarnConfiguration conf = new YarnConfiguration();
    addresses.forEach(conf::set);
    MiniYARNCluster yarn = new MiniYARNCluster("yarn", count, 1, 1);
    yarn.init(conf);
    yarn.start();
    if (!yarn.waitForNodeManagersToConnect(REGISTRATION_TIMEOUT_MS)) {
      throw new IOException("Not every NodeManager has registered");
    }
    for (String key : YARN_ADDRESS_KEYS) addresses.put(key, yarn.getConfig().get(key));
  }

  private void killDataNode(int number) {
    hdfs.stopDataNode(hdfs.getDataNodes().indexOf(dataNodes.get(number - 1)));
  }

  private void writeFile(String path, String text) throws IOException {
    try (OutputStream out = hdfs.getFileSystem().create(new Path(path))) {
      out.write(text.getBytes(UTF_8));
    }
  }
}

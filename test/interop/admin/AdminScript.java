import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.tools.DFSAdmin;
import org.apache.hadoop.hdfs.tools.StoragePolicyAdmin;
import org.apache.hadoop.hdfs.tools.snapshot.LsSnapshot;
import org.apache.hadoop.hdfs.tools.snapshot.LsSnapshottableDir;
import org.apache.hadoop.hdfs.tools.snapshot.SnapshotDiff;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;
import org.apache.hadoop.yarn.client.cli.ApplicationCLI;
import org.apache.hadoop.yarn.client.cli.NodeCLI;
import org.apache.hadoop.yarn.client.cli.QueueCLI;
import org.apache.hadoop.yarn.client.cli.RMAdminCLI;
import org.apache.hadoop.yarn.client.cli.YarnCLI;

/** Runs each argument as the command line of an `hdfs` or `yarn` tool, all in one JVM, and prints the outcomes as JSON. */
public final class AdminScript {
  public static void main(String[] lines) throws Exception {
    PrintStream console = System.out;
    List<Map<String, Object>> outcomes = new ArrayList<>();
    for (String line : lines) {
      String[] words = line.split(" ");
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      ByteArrayOutputStream err = new ByteArrayOutputStream();
      System.setOut(new PrintStream(out, true, UTF_8));
      System.setErr(new PrintStream(err, true, UTF_8));
      int status = run(words);
      outcomes.add(Map.of("exitCode", status & 0xff, "stdout", out.toString(UTF_8), "stderr", err.toString(UTF_8)));
    }
    console.writeBytes(new Gson().toJson(outcomes).getBytes(UTF_8));
    console.flush();
    System.exit(0);
  }

  /** An exception ends as it would a JVM, but without its stack trace. */
  private static int run(String[] words) {
    Configuration conf = new HdfsConfiguration();
    try {
      return ToolRunner.run(conf, tool(words[0], conf), Arrays.copyOfRange(words, 1, words.length));
    } catch (Exception e) {
      System.err.println(e.toString().lines().findFirst().orElseThrow());
      return 1;
    }
  }

  private static Tool onConsole(YarnCLI cli) {
    cli.setSysOutPrintStream(System.out);
    cli.setSysErrPrintStream(System.err);
    return cli;
  }

  private static Tool tool(String name, Configuration conf) {
    return switch (name) {
      case "dfsadmin" -> new DFSAdmin();
      case "storagepolicies" -> new StoragePolicyAdmin(conf);
      case "snapshotDiff" -> new SnapshotDiff();
      case "lsSnapshottableDir" -> new LsSnapshottableDir();
      case "lsSnapshot" -> new LsSnapshot();
      case "rmadmin" -> new RMAdminCLI();
      case "node" -> onConsole(new NodeCLI());
      case "queue" -> onConsole(new QueueCLI());
      case "application", "app", "applicationattempt", "container" -> {
        ApplicationCLI.preProcessArgs(new String[] {name});
        yield onConsole(new ApplicationCLI());
      }
      default -> throw new IllegalArgumentException(name);
    };
  }
}

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.Gson;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FsShell;
import org.apache.hadoop.util.ToolRunner;

/** Runs the steps of a JSON file through FsShell, all in one JVM, and prints their outcomes as JSON. */
public final class FsShellScript {
  private static final class Step {
    String[] args;
    String input;
  }

  public static void main(String[] args) throws Exception {
    Gson json = new Gson();
    PrintStream console = System.out;
    List<Map<String, Object>> outcomes = new ArrayList<>();
    for (Step step : json.fromJson(Files.readString(Path.of(args[0])), Step[].class)) {
      outcomes.add(run(step));
    }
    console.writeBytes(json.toJson(outcomes).getBytes(UTF_8));
    console.flush();
    System.exit(0);
  }

  private static Map<String, Object> run(Step step) throws Exception {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    System.setIn(new ByteArrayInputStream(step.input.getBytes(UTF_8)));
    System.setOut(new PrintStream(out, true, UTF_8));
    System.setErr(new PrintStream(err, true, UTF_8));
    Configuration conf = new Configuration();
    // A cached file system would keep the settings of an earlier step.
    conf.setBoolean("fs.hdfs.impl.disable.cache", List.of(step.args).contains("-D"));
    int status = ToolRunner.run(conf, new FsShell(), step.args);
    return Map.of("exitCode", status & 0xff, "stdout", out.toString(UTF_8), "stderr", err.toString(UTF_8));
  }
}

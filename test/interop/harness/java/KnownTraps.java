import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Options.Rename;

/** Fixed scripts for the differential test: cases that have tripped HDFS's users. */
final class KnownTraps {
  private static final String ALICE = "alice";

  /** By the folder that each runs in. */
  static Map<String, List<Operation>> all() {
    return Map.of(
        "/names", names("/names"),
        "/open", openFile("/open/file"),
        "/quota", quotaUnderSnapshot("/quota"),
        "/renames", renames("/renames"),
        "/root", root("/root"));
  }

  private static List<Operation> names(String folder) {
    List<Operation> script = new ArrayList<>();
    List<String> names = List.of("p+q", "50%", "%41", "k=v", "\u00e9", "a", "m:n");
    for (String name : names) script.add(create(folder + "/" + name));
    for (String name : names) {
      byte[] after = name.getBytes(UTF_8);
      script.add(step("list", name, (client, side) -> Views.page(client.listPaths(folder, after))));
    }
    return script;
  }

  private static List<Operation> openFile(String path) {
    Operation read = step("read", path, (client, side) -> Views.content(client, path));
    Operation.Command append = client -> Writes.fill(Writes.append(client, path, false), 9);
    Operation appendAsAnother = new Operation(Side.SUPERUSER, "append", List.of(path), true, append.asQuery());
    return List.of(
        step(
            "createAndFlush",
            path,
            (client, side) -> Writes.flushAndKeep(side, Writes.NewFile.PLAIN.create(client, path), 120)),
        read,
        summary(path),
        appendAsAnother,
        step(
            "recoverLease",
            path,
            (client, side) ->
                Writes.settle(side, path, client.getNamenode().recoverLease(path, "another"))),
        appendAsAnother,
        read);
  }

  /** The quota has room for the file once, at three replicas. */
  private static List<Operation> quotaUnderSnapshot(String root) {
    String file = root + "/file";
    Operation.Command rename = client -> client.rename(file, root + "/moved", Rename.NONE);
    return List.of(
        create(file),
        setReplication(file, 3),
        asSuperuser("setQuota", root, client -> client.getNamenode().setQuota(root, 9, 30, null)),
        asSuperuser("allowSnapshot", root, client -> client.allowSnapshot(root)),
        asSuperuser("createSnapshot", root, client -> client.createSnapshot(root, "s")),
        setReplication(file, 1),
        summary(root),
        setReplication(file, 3),
        command("rename2", file, rename),
        asSuperuser("setQuota", root, client -> client.getNamenode().setQuota(root, 9, 60, null)),
        command("rename2", file, rename),
        summary(root),
        usage(root),
        usage(root + "/.snapshot/s"));
  }

  @SuppressWarnings("deprecation")
  private static List<Operation> renames(String root) {
    String file = root + "/file";
    String folder = root + "/folder";
    return List.of(
        create(file),
        create(folder + "/other"),
        command("rename2", file, client -> client.rename(file, folder, Rename.NONE)),
        command("rename2", file, client -> client.rename(file, folder, Rename.OVERWRITE)),
        step("rename", file, (client, side) -> client.rename(file, folder)));
  }

  /** Only what leaves the root as it is, since all runs share it. */
  @SuppressWarnings("deprecation")
  private static List<Operation> root(String folder) {
    List<Operation> script = new ArrayList<>();
    for (String user : List.of(ALICE, Side.SUPERUSER)) {
      Map<String, Operation.Command> commands =
          Map.of(
              "create", client -> Writes.NewFile.PLAIN.create(client, "/"),
              "append", client -> Writes.append(client, "/", false),
              "rename2", client -> client.rename(folder, "/", Rename.OVERWRITE));
      commands.forEach(
          (kind, command) -> script.add(new Operation(user, kind, List.of("/"), false, command.asQuery())));
      Map<String, Operation.Query> queries =
          Map.of(
              "mkdirs", (client, side) -> client.mkdirs("/", null, true),
              "delete", (client, side) -> client.delete("/", false),
              "rename", (client, side) -> client.rename("/", folder + "/moved"));
      queries.forEach((kind, query) -> script.add(new Operation(user, kind, List.of("/"), false, query)));
    }
    return script;
  }

  private static Operation create(String path) {
    return command("create", path, client -> Writes.fill(Writes.NewFile.PLAIN.create(client, path), 9));
  }

  private static Operation setReplication(String path, int replication) {
    return step("setReplication", path, (client, side) -> client.setReplication(path, (short) replication));
  }

  private static Operation summary(String path) {
    return step("summary", path, (client, side) -> Views.summary(client.getNamenode().getContentSummary(path)));
  }

  private static Operation usage(String path) {
    return step("usage", path, (client, side) -> Views.usage(client.getNamenode().getQuotaUsage(path)));
  }

  private static Operation asSuperuser(String kind, String path, Operation.Command command) {
    return new Operation(Side.SUPERUSER, kind, List.of(path), true, command.asQuery());
  }

  private static Operation command(String kind, String path, Operation.Command command) {
    return step(kind, path, command.asQuery());
  }

  private static Operation step(String kind, String path, Operation.Query query) {
    return new Operation(ALICE, kind, List.of(path), true, query);
  }
}

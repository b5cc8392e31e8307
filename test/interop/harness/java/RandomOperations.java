import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.hadoop.hdfs.protocol.HdfsConstants.QUOTA_DONT_SET;
import static org.apache.hadoop.hdfs.protocol.HdfsConstants.QUOTA_RESET;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.Options.Rename;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.fs.XAttrSetFlag;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DFSClient;

/** The operations of the differential test. One seed always gives the same ones. */
final class RandomOperations {
  private final RandomArguments any;
  private final List<Supplier<Operation>> choices = new ArrayList<>();
  private String user;

  private interface Lookup {
    Object run(DFSClient client, String path) throws Exception;
  }

  private interface PathCommand {
    void run(DFSClient client, String path) throws Exception;
  }

  RandomOperations(long seed) {
    any = new RandomArguments(seed);
    offerNamespace();
    offerContent();
    offerAttributes();
    offerAclsAndXattrs();
    offerQuotasAndPolicies();
    offerSnapshots();
  }

  Operation next(Tree tree) {
    any.lookAt(tree);
    user = any.percent(35) ? Side.SUPERUSER : any.percent(50) ? "alice" : any.among(Side.USERS);
    return any.among(choices).get();
  }

  @SuppressWarnings("deprecation")
  private void offerNamespace() {
    offer(8, () -> {
      String path = any.newPath();
      FsPermission mode = any.mode();
      boolean parents = any.percent(70);
      return change("mkdirs", (c, side) -> c.mkdirs(path, mode, parents), path, mode, parents);
    });
    offer(3, () -> {
      String path = any.removablePath();
      boolean recursive = any.percent(60);
      return change("delete", (c, side) -> c.delete(path, recursive), path, recursive);
    });
    offer(4, () -> {
      String from = any.removablePath();
      String to = any.percent(60) ? any.newPath() : any.anyPath();
      return change("rename", (c, side) -> c.rename(from, to), from, to);
    });
    offer(4, () -> {
      String from = any.removablePath();
      String to = any.percent(50) ? any.newPath() : any.anyPath();
      Rename option = any.oneOf(Rename.NONE, Rename.OVERWRITE);
      return command("rename2", c -> c.rename(from, to, option), from, to, option);
    });
    offerLookup("stat", any::anyPath, (c, path) -> Views.status(c.getFileInfo(path)));
    offer(2, () -> {
      String path = any.anyPath();
      String after = any.oneOf("", "", "b", "\u00e9");
      boolean located = any.percent(30);
      return query("list", (c, side) -> Views.page(c.listPaths(path, after.getBytes(UTF_8), located)), path, after, located);
    });
  }

  private void offerContent() {
    offer(12, () -> {
      String path = any.newPath();
      Writes.NewFile file = newFile();
      int length = any.length();
      return command("create", c -> Writes.fill(file.create(c, path), length), path, file, length);
    });
    offer(1, () -> {
      String path = any.newPath();
      Writes.NewFile file = newFile();
      int length = any.length();
      return change("createAndFlush", (c, side) -> Writes.flushAndKeep(side, file.create(c, path), length), path, file, length);
    });
    offer(1, () -> change("close", (c, side) -> Writes.closeOldest(side)));
    offer(4, () -> {
      String path = any.file();
      boolean newBlock = any.percent(25);
      int length = any.length();
      return command("append", c -> Writes.fill(Writes.append(c, path, newBlock), length), path, newBlock, length);
    });
    offer(3, () -> {
      String path = any.file();
      int length = any.length() / any.oneOf(1, 2);
      return change("truncate", (c, side) -> Writes.settle(side, path, c.truncate(path, length)), path, length);
    });
    offer(3, () -> {
      String target = any.file();
      String[] sources = new String[any.oneOf(1, 1, 2)];
      Arrays.setAll(sources, index -> any.sibling(target));
      return command("concat", c -> c.concat(target, sources), target, List.of(sources));
    });
    offerLookup("read", any::file, Views::content);
    offerLookup("isFileClosed", any::file, DFSClient::isFileClosed);
    offer(1, () -> {
      String path = any.file();
      int offset = any.length();
      int length = any.length();
      return query("locate", (c, side) -> Views.blocks(c.getLocatedBlocks(path, offset, length)), path, offset, length);
    });
    offer(2, () -> {
      String path = any.file();
      long length = any.percent(70) ? Long.MAX_VALUE : any.length();
      return query("checksum", (c, side) -> Views.checksums(c, path, length), path, length);
    });
  }

  private void offerAttributes() {
    offer(4, () -> {
      String path = any.anyPath();
      FsPermission mode = any.mode();
      return command("setPermission", c -> c.setPermission(path, mode), path, mode);
    });
    offer(3, () -> {
      String path = any.anyPath();
      String owner = any.oneOf("alice", "bob", null);
      String group = any.oneOf("staff", "ops", owner == null ? "supergroup" : null);
      return command("setOwner", c -> c.setOwner(path, owner, group), path, owner, group);
    });
    offer(5, () -> {
      String path = any.anyPath();
      long modifiedMs = any.timeMs();
      long accessedMs = any.timeMs();
      return command("setTimes", c -> c.setTimes(path, modifiedMs, accessedMs), path, modifiedMs, accessedMs);
    });
    offer(2, () -> {
      String path = any.file();
      int replication = any.oneOf(1, 2, 3, 1, 2, 3, 0, 513);
      return change("setReplication", (c, side) -> c.setReplication(path, (short) replication), path, replication);
    });
    offer(2, () -> {
      String path = any.anyPath();
      FsAction action = any.oneOf(FsAction.values());
      Operation.Command check = c -> c.checkAccess(path, action);
      return query("checkAccess", check.asQuery(), path, action);
    });
  }

  private void offerAclsAndXattrs() {
    offer(3, () -> {
      String path = any.anyPath();
      List<AclEntry> entries = any.aclEntries(true);
      return command("modifyAcl", c -> c.modifyAclEntries(path, entries), path, entries);
    });
    offer(1, () -> {
      String path = any.anyPath();
      List<AclEntry> entries = any.aclEntries(true);
      if (any.percent(80)) entries.addAll(AclEntry.parseAclSpec("user::rwx,group::r-x,other::r-x", true));
      return command("setAcl", c -> c.setAcl(path, entries), path, entries);
    });
    offer(1, () -> {
      String path = any.anyPath();
      List<AclEntry> entries = any.aclEntries(false);
      return command("removeAclEntries", c -> c.removeAclEntries(path, entries), path, entries);
    });
    offerCommand("removeDefaultAcl", any::anyPath, DFSClient::removeDefaultAcl);
    offerCommand("removeAcl", any::anyPath, DFSClient::removeAcl);
    offerLookup("getAcl", any::anyPath, (c, path) -> Views.acl(c.getAclStatus(path)));

    offer(4, () -> {
      String path = any.anyPath();
      String name = any.xattrName();
      String text = any.oneOf("one", "two", "", null);
      byte[] value = text == null ? null : text.getBytes(UTF_8);
      EnumSet<XAttrSetFlag> flags =
          any.percent(60) ? EnumSet.allOf(XAttrSetFlag.class) : EnumSet.of(any.oneOf(XAttrSetFlag.values()));
      return command("setXAttr", c -> c.setXAttr(path, name, value, flags), path, name, text, flags);
    });
    offer(2, () -> {
      String path = any.anyPath();
      String name = any.xattrName();
      return command("removeXAttr", c -> c.removeXAttr(path, name), path, name);
    });
    offer(2, () -> {
      String path = any.anyPath();
      String name = any.xattrName();
      return query("getXAttr", (c, side) -> Arrays.toString(c.getXAttr(path, name)), path, name);
    });
    offerLookup("getXAttrs", any::anyPath, (c, path) -> Views.xattrs(c.getXAttrs(path)));
    offerLookup("listXAttrs", any::anyPath, (c, path) -> new TreeSet<>(c.listXAttrs(path)));
  }

  private void offerQuotasAndPolicies() {
    offer(2, () -> {
      String path = any.folder();
      long names = any.oneOf(QUOTA_DONT_SET, QUOTA_RESET, 1L + any.below(20));
      long bytes = any.oneOf(QUOTA_DONT_SET, QUOTA_RESET, (long) any.below(30_000));
      return command("setQuota", c -> c.getNamenode().setQuota(path, names, bytes, null), path, names, bytes);
    });
    offer(1, () -> {
      String path = any.folder();
      StorageType type = any.oneOf(StorageType.DISK, StorageType.SSD);
      long bytes = any.oneOf(QUOTA_RESET, (long) any.below(20_000));
      return command("setTypeQuota", c -> c.getNamenode().setQuota(path, QUOTA_DONT_SET, bytes, type), path, type, bytes);
    });
    offerLookup("summary", any::anyPath, (c, path) -> Views.summary(c.getNamenode().getContentSummary(path)));
    offerLookup("usage", any::anyPath, (c, path) -> Views.usage(c.getNamenode().getQuotaUsage(path)));

    offer(2, () -> {
      String path = any.anyPath();
      String policy = any.oneOf("HOT", "WARM", "COLD", "ALL_SSD", "ONE_SSD", "LAZY_PERSIST", "TEPID");
      return command("setPolicy", c -> c.setStoragePolicy(path, policy), path, policy);
    });
    offerCommand("unsetPolicy", any::anyPath, DFSClient::unsetStoragePolicy);
    offerLookup("getPolicy", any::anyPath, DFSClient::getStoragePolicy);
  }

  private void offerSnapshots() {
    offer(3, () -> {
      String path = any.snapshotFolder();
      if (any.percent(70)) user = Side.SUPERUSER;
      return command("allowSnapshot", c -> c.allowSnapshot(path), path);
    });
    offerCommand("disallowSnapshot", any::snapshotFolder, DFSClient::disallowSnapshot);
    offer(6, () -> {
      String path = any.snapshotFolder();
      String name = any.snapshotName();
      return change("createSnapshot", (c, side) -> c.createSnapshot(path, name), path, name);
    });
    offer(2, () -> {
      String path = any.snapshotFolder();
      String name = any.snapshotName();
      return command("deleteSnapshot", c -> c.deleteSnapshot(path, name), path, name);
    });
    offer(1, () -> {
      String path = any.snapshotFolder();
      String from = any.snapshotName();
      String to = any.snapshotName();
      return command("renameSnapshot", c -> c.renameSnapshot(path, from, to), path, from, to);
    });
    offer(3, () -> {
      String path = any.snapshotFolder();
      String from = any.snapshotName();
      String to = any.percent(60) ? "" : any.snapshotName();
      return query("snapshotDiff", (c, side) -> Views.snapshotDiff(c, path, from, to), path, from, to);
    });
  }

  private Writes.NewFile newFile() {
    EnumSet<CreateFlag> flags = EnumSet.of(CreateFlag.CREATE);
    if (any.percent(50)) flags.add(CreateFlag.OVERWRITE);
    return new Writes.NewFile(any.mode(), flags, any.percent(70), (short) (1 + any.below(3)));
  }

  private void offer(int weight, Supplier<Operation> choice) {
    choices.addAll(Collections.nCopies(weight, choice));
  }

  private void offerLookup(String kind, Supplier<String> paths, Lookup lookup) {
    offer(2, () -> {
      String path = paths.get();
      return query(kind, (c, side) -> lookup.run(c, path), path);
    });
  }

  private void offerCommand(String kind, Supplier<String> paths, PathCommand command) {
    offer(1, () -> {
      String path = paths.get();
      return command(kind, c -> command.run(c, path), path);
    });
  }

  private Operation query(String kind, Operation.Query query, Object... arguments) {
    return new Operation(user, kind, Arrays.asList(arguments), false, query);
  }

  private Operation change(String kind, Operation.Query change, Object... arguments) {
    return new Operation(user, kind, Arrays.asList(arguments), true, change);
  }

  private Operation command(String kind, Operation.Command command, Object... arguments) {
    return change(kind, command.asQuery(), arguments);
  }
}

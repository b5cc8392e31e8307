import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.fs.permission.FsPermission;

/** Arguments for the differential test. Most make sense for the tree as it stands, and some don't. */
final class RandomArguments {
  private static final List<String> PLAIN_NAMES = List.of("a", "b", "c", "d", "e", "f");
  private static final List<String> ODD_NAMES =
      List.of(
          "a b", "50%", "%41", "p+q", "#", "?", "k=v&w", "'\"", "*", "[x]", "\\", " ", "...", ".a",
          "\u00e9", "e\u0301", "\u65e5\u672c", "\ud83d\ude00", "\uff5e", "A", "__proto__");
  private static final List<String> DOUBTFUL_NAMES =
      List.of("m:n", ".", "..", "", "/a", ".snapshot", ".reserved", "n".repeat(255), "\u00e9".repeat(128));
  private static final List<String> ACL_SUBJECTS =
      List.of("user:alice", "user:bob", "user:carol", "group:staff", "group:ops", "user:", "group:", "mask:", "other:");

  private final Random random;
  private Tree tree;

  RandomArguments(long seed) {
    // Random's first values are alike for seeds that are close.
    random = new Random(new Random(seed).nextLong());
  }

  void lookAt(Tree current) {
    tree = current;
  }

  int below(int limit) {
    return random.nextInt(limit);
  }

  boolean percent(int chance) {
    return below(100) < chance;
  }

  <T> T among(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  @SafeVarargs
  final <T> T oneOf(T... choices) {
    return choices[below(choices.length)];
  }

  String file() {
    return percent(80) && !tree.files().isEmpty() ? among(tree.files()) : anyPath();
  }

  String folder() {
    return percent(85) ? among(tree.folders()) : anyPath();
  }

  String newPath() {
    return percent(80) ? among(tree.folders()) + "/" + name() : anyPath();
  }

  String anyPath() {
    String existing = percent(50) && !tree.files().isEmpty() ? among(tree.files()) : among(tree.folders());
    if (percent(15) && !tree.snapshots().isEmpty()) return inSnapshot(existing);
    if (percent(75)) return existing;
    return existing + "/" + name() + (percent(40) ? "/" + name() : "");
  }

  /** Never the run's own folder, however it is spelt. */
  String removablePath() {
    String path = anyPath();
    boolean isRoot = path.replaceAll("/+$", "").equals(tree.folders().get(0));
    return isRoot ? path + "/a" : path;
  }

  String sibling(String path) {
    String parent = parentOf(path);
    var siblings = tree.files().stream().filter(f -> parentOf(f).equals(parent) && !f.equals(path)).toList();
    return percent(85) && !siblings.isEmpty() ? among(siblings) : file();
  }

  String snapshotFolder() {
    if (percent(30) || tree.snapshots().isEmpty()) return percent(50) ? tree.folders().get(0) : folder();
    return parentOf(parentOf(among(tree.snapshots())));
  }

  String snapshotName() {
    return percent(90) ? oneOf("s1", "s2", "s3") : name();
  }

  /** Often at the edge of a checksum chunk or a block. */
  int length() {
    return percent(40) ? oneOf(0, 1, 511, 512, 1024, 1025, 2048) : below(3 * Writes.BLOCK_BYTES);
  }

  FsPermission mode() {
    int mode = percent(70) ? oneOf(0777, 0777, 01777, 0775, 0770, 0755, 0666, 0700) : below(02000);
    return new FsPermission((short) mode);
  }

  long timeMs() {
    return percent(20) ? -1 : below(Views.SET_TIMES_BELOW_MS);
  }

  List<AclEntry> aclEntries(boolean withActions) {
    List<AclEntry> entries = new ArrayList<>();
    for (int left = 1 + below(3); left > 0; left--) {
      String subject = (percent(30) ? "default:" : "") + among(ACL_SUBJECTS);
      String action = withActions ? ":" + oneOf(FsAction.values()).SYMBOL : "";
      entries.add(AclEntry.parseAclEntry(subject + action, withActions));
    }
    return entries;
  }

  String xattrName() {
    return percent(80) ? oneOf("user.a", "user.b") : oneOf("user.\u00e9", "trusted.a", "system.a", "security.a", "raw.a");
  }

  private String name() {
    return among(percent(75) ? PLAIN_NAMES : percent(75) ? ODD_NAMES : DOUBTFUL_NAMES);
  }

  private String inSnapshot(String livePath) {
    String snapshot = among(tree.snapshots());
    String folder = parentOf(parentOf(snapshot));
    if (livePath.startsWith(folder + "/")) return snapshot + livePath.substring(folder.length());
    return oneOf(snapshot, parentOf(snapshot), snapshot + "/" + name());
  }

  private static String parentOf(String path) {
    return path.substring(0, path.lastIndexOf('/'));
  }
}

import com.google.gson.Gson;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * {@code Differential HADOOP_URL MINIDOOP_URL STEPS SEED...} does the same things to both
 * clusters, and prints a report as JSON. Each seed has a folder of its own, so it can be replayed
 * alone.
 */
public final class Differential {
  private static final int THREADS = 4;

  private final URI hadoopUrl;
  private final URI minidoopUrl;
  private final Recount recount;
  private final AtomicInteger compared = new AtomicInteger();
  /** For each kind of operation, "ok" and the exception classes that Hadoop answered with. */
  private final Map<String, Set<String>> outcomes = new ConcurrentSkipListMap<>();
  /** One example of each kind in each run, so that no seed hides another. */
  private final Map<String, String> differences = new ConcurrentSkipListMap<>();

  private Differential(URI hadoopUrl, URI minidoopUrl) throws IOException {
    this.hadoopUrl = hadoopUrl;
    this.minidoopUrl = minidoopUrl;
    this.recount = new Recount(hadoopUrl);
  }

  public static void main(String[] args) throws Exception {
    Differential test = new Differential(URI.create(args[0]), URI.create(args[1]));
    int steps = Integer.parseInt(args[2]);
    List<Callable<Void>> runs = new ArrayList<>();
    KnownTraps.all().forEach((root, script) -> runs.add(() -> test.runScript(root, script)));
    for (int index = 3; index < args.length; index++) {
      int seed = Integer.parseInt(args[index]);
      runs.add(() -> test.runSeed(seed, steps));
    }
    for (Future<Void> run : Executors.newFixedThreadPool(THREADS).invokeAll(runs)) run.get();

    var report =
        Map.of("compared", test.compared, "outcomes", test.outcomes, "differences", test.differences);
    System.out.write(new Gson().toJson(report).getBytes("UTF-8"));
    System.out.flush();
    System.exit(0);
  }

  private Void runSeed(int seed, int steps) throws Exception {
    String root = "/seed" + seed;
    return run(root, steps, new RandomOperations(seed)::next);
  }

  private Void runScript(String root, List<Operation> script) throws Exception {
    var remaining = script.iterator();
    return run(root, script.size(), tree -> remaining.next());
  }

  private Void run(String root, int steps, Function<Tree, Operation> source) throws Exception {
    try (Side hadoop = new Side(hadoopUrl);
        Side minidoop = new Side(minidoopUrl)) {
      Run run = new Run(root, hadoop, minidoop);
      try {
        run.play(steps, source);
      } catch (IOException error) {
        run.note("unreadable tree: " + error.getClass().getName(), "reading the tree", "", error);
      }
    }
    return null;
  }

  /** Ends at the first difference in a change, since all that follows would differ too. */
  private final class Run {
    private final String root;
    private final Side hadoop;
    private final Side minidoop;
    private final List<String> changes = new ArrayList<>();

    Run(String root, Side hadoop, Side minidoop) {
      this.root = root;
      this.hadoop = hadoop;
      this.minidoop = minidoop;
    }

    void play(int steps, Function<Tree, Operation> source) throws IOException {
      for (Side side : List.of(hadoop, minidoop)) {
        side.superuser().primitiveMkdir(root, new FsPermission((short) 0777), true);
      }
      Tree tree = Tree.list(hadoop.superuser(), root);
      for (int step = 1; step <= steps; step++) {
        Operation operation = source.apply(tree);
        String label = "step " + step + ", " + operation;
        boolean agreed = compare(label, operation);
        if (!operation.changes()) continue;
        if (!agreed) return;
        recount.run();
        tree = Tree.list(hadoop.superuser(), root);
        Tree ours = Tree.list(minidoop.superuser(), root);
        if (!sameTree("tree after " + operation.kind(), label, tree, ours)) return;
      }
      Tree expected = Tree.inspect(hadoop.superuser(), root);
      sameTree("final tree", "the end", expected, Tree.inspect(minidoop.superuser(), root));
    }

    private boolean compare(String label, Operation operation) {
      Side.Outcome expected = hadoop.perform(operation);
      Side.Outcome actual = minidoop.perform(operation);
      compared.incrementAndGet();
      outcomes
          .computeIfAbsent(operation.kind(), kind -> new ConcurrentSkipListSet<>())
          .add(expected.type());
      boolean agreed = expected.agreesWith(actual);
      if (!agreed) {
        String kind = operation.kind() + ": " + expected.type() + " / " + actual.type();
        note(kind, label, expected, actual);
      }
      if (operation.changes() && expected.succeeded()) changes.add(label);
      return agreed;
    }

    private boolean sameTree(String kind, String label, Tree expected, Tree actual) {
      if (expected.entries().equals(actual.entries())) return true;
      note(kind, label, expected.without(actual), actual.without(expected));
      return false;
    }

    private void note(String kind, String label, Object expected, Object actual) {
      String example = "%s, %s\nHadoop:   %s\nminidoop: %s\nafter:\n  %s";
      String history = String.join("\n  ", changes);
      differences.merge(
          kind + " in " + root,
          example.formatted(root, label, expected, actual, history),
          (first, second) -> first.length() <= second.length() ? first : second);
    }
  }
}

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.*;
import org.apache.hadoop.yarn.api.records.*;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNode;

/**
 * The workload of the benchmark `allocation`, on the CapacityScheduler. Only nodes that have gained room send a
 * heartbeat, and the events that the scheduler sends to the rest of the ResourceManager are dropped.
 */
public class AllocationRate {
  private final BareScheduler hadoop;
  private final Map<NodeId, RMNode> nodes = new HashMap<>();
  private final Map<ApplicationAttemptId, Deque<Container>> held = new LinkedHashMap<>();
  private final Set<NodeId> withRoom = new LinkedHashSet<>();

  /** The numbers are system properties, and each argument is a setting, KEY=VALUE. */
  public static void main(String[] args) throws Exception {
    Map<String, String> settings = new HashMap<>();
    for (String arg : args) settings.put(arg.split("=")[0], arg.split("=")[1]);
    AllocationRate load = new AllocationRate(new BareScheduler(settings));
    load.collect(number("nodes") * number("containersPerNode"), 0);
    var system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    for (int run = 0; run < number("runs"); run++) {
      long startNanos = system.getProcessCpuTime();
      int granted = load.collect(number("containersPerRun"), number("releasesPerCall"));
      System.out.println("cost " + (system.getProcessCpuTime() - startNanos) / 1e3 / granted);
    }
    System.exit(0);
  }

  private AllocationRate(BareScheduler hadoop) throws Exception {
    this.hadoop = hadoop;
    Resource capability = Resource.newInstance(1024 * number("containersPerNode"), number("containersPerNode"));
    for (int index = 0; index < number("nodes"); index++) {
      RMNode node = hadoop.addNode(capability, "/rack" + index / number("nodesPerRack"), "");
      nodes.put(node.getNodeID(), node);
    }
    withRoom.addAll(nodes.keySet());
    Resource size = Resource.newInstance(1024, 1);
    for (int index = 0; index < number("queues"); index++) {
      ApplicationAttemptId id = hadoop.submit("q" + index, "q" + index, 0, size, "", false);
      hadoop.allocate(id, List.of(BareScheduler.request(1, size, 100_000_000, "")), List.of());
      held.put(id, new ArrayDeque<>());
    }
  }

  private int collect(int wanted, int releasesPerCall) {
    int granted = 0;
    while (granted < wanted) {
      for (var application : held.entrySet()) {
        granted += allocate(application.getKey(), application.getValue(), releasesPerCall);
        for (NodeId id : withRoom) hadoop.heartbeat(nodes.get(id));
        withRoom.removeIf(id -> hadoop.scheduler.getSchedulerNode(id).getUnallocatedResource().getMemorySize() == 0);
      }
    }
    return granted;
  }

  private int allocate(ApplicationAttemptId id, Deque<Container> containers, int releaseCount) {
    List<ContainerId> released = new ArrayList<>();
    while (released.size() < releaseCount && !containers.isEmpty()) {
      Container oldest = containers.remove();
      released.add(oldest.getId());
      withRoom.add(oldest.getNodeId());
    }
    List<Container> granted = hadoop.allocate(id, List.of(), released);
    containers.addAll(granted);
    return granted.size();
  }

  private static int number(String name) {
    return Integer.getInteger(name);
  }
}

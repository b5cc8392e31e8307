import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;
import org.apache.hadoop.net.NodeBase;
import org.apache.hadoop.security.Groups;
import org.apache.hadoop.yarn.api.records.*;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.event.*;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.resourcemanager.nodelabels.RMNodeLabelsManager;
import org.apache.hadoop.yarn.server.resourcemanager.placement.ApplicationPlacementContext;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppImpl;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppState;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.attempt.*;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.*;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.*;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.event.*;

/**
 * One of Hadoop's schedulers, in a ResourceManager that is set up but never started. Nothing listens and nothing
 * runs in the background: the scheduler hears only the events that these methods give it.
 */
public class BareScheduler implements AutoCloseable {
  public final AbstractYarnScheduler<?, ?> scheduler;
  public final RMContext context;
  private final ResourceManager manager = new SilentResourceManager();
  private final YarnConfiguration conf = new YarnConfiguration();
  private int nodes;
  private int applications;

  public BareScheduler(Map<String, String> settings) throws IOException {
    DefaultMetricsSystem.setMiniClusterMode(true);
    QueueMetrics.clearQueueMetrics();
    conf.set("yarn.node-labels.enabled", "true");
    conf.set("yarn.scheduler.capacity.schedule-asynchronously.enable", "false");
    conf.set("yarn.dispatcher.cpu-monitor.samples-per-min", "0");
    conf.set("yarn.resourcemanager.work-preserving-recovery.enabled", "false");
    settings.forEach(conf::set);
    Groups.getUserToGroupsMappingServiceWithLoadedConfiguration(conf);
    Path allocations = Files.createTempFile("fair-scheduler", ".xml");
    try {
      Files.writeString(allocations, settings.getOrDefault("yarn.scheduler.fair.allocation.text", ""));
      conf.set("yarn.scheduler.fair.allocation.file", allocations.toString());
      manager.init(conf);
    } finally {
      Files.delete(allocations);
    }
    context = manager.getRMContext();
    scheduler = (AbstractYarnScheduler<?, ?>) manager.getResourceScheduler();
    context.getContainerTokenSecretManager().rollMasterKey();
    context.getNMTokenSecretManager().rollMasterKey();
  }

  /** An empty label is none. */
  public RMNode addNode(Resource capability, String rack, String label) throws Exception {
    // An address for a name, as Hadoop looks up the host of each container that it hands out.
    String host = "127.1." + nodes / 250 + "." + (nodes++ % 250 + 1);
    NodeId id = NodeId.newInstance(host, 1);
    if (!label.isEmpty()) {
      context.getNodeLabelManager().addToCluserNodeLabels(List.of(NodeLabel.newInstance(label)));
      context.getNodeLabelManager().replaceLabelsOnNode(Map.of(id, Set.of(label)));
    }
    RMNode node = new RMNodeImpl(id, context, host, 1, 2, new NodeBase(host, rack), capability, "") {
      @Override
      public NodeState getState() {
        return NodeState.RUNNING;
      }
    };
    context.getRMNodes().put(id, node);
    scheduler.handle(new NodeAddedSchedulerEvent(node));
    return node;
  }

  /** Null if it is refused. The master counts against the queue's limit on masters, but takes no container. */
  public ApplicationAttemptId submit(String queue, String user, int priority, Resource master, String label,
      boolean managed) {
    ApplicationId id = ApplicationId.newInstance(1, ++applications);
    ApplicationAttemptId attemptId = ApplicationAttemptId.newInstance(id, 1);
    Priority rank = Priority.newInstance(priority);
    var submission = ApplicationSubmissionContext.newInstance(id, "", queue, rank, null, !managed, false, 1, master);
    ApplicationPlacementContext placement;
    try {
      placement = context.getQueuePlacementManager().placeApplication(submission, user);
    } catch (YarnException refusal) {
      return null;
    }
    var masters = List.of(request(0, master, 1, label));
    context.getRMApps().put(id, new RMAppImpl(
        id, context, conf, "", user, queue, submission, scheduler, null, applications, "", Set.of(), masters) {
      private final RMAppAttempt attempt =
          new RMAppAttemptImpl(attemptId, context, BareScheduler.this.scheduler, null, submission,
              BareScheduler.this.conf, masters, this);

      @Override
      public RMAppAttempt getCurrentAppAttempt() {
        return attempt;
      }

      @Override
      public RMAppAttempt getRMAppAttempt(ApplicationAttemptId unused) {
        return attempt;
      }
    });
    scheduler.handle(new AppAddedSchedulerEvent(
        id, placement == null ? queue : placement.getFullQueuePath(), user, false, null, rank, placement));
    if (!scheduler.getSchedulerApplications().containsKey(id)) return null;
    scheduler.handle(new AppAttemptAddedSchedulerEvent(attemptId, false));
    return attemptId;
  }

  public static ResourceRequest request(int priority, Resource size, int count, String label) {
    return ResourceRequest.newInstance(Priority.newInstance(priority), ResourceRequest.ANY, size, count, true, label);
  }

  /** An ApplicationMaster's call. Returns the containers granted since its last one. */
  public List<Container> allocate(ApplicationAttemptId id, List<ResourceRequest> asks, List<ContainerId> released) {
    return scheduler.allocate(id, asks, null, released, null, null, new ContainerUpdates()).getContainers();
  }

  public void heartbeat(RMNode node) {
    scheduler.handle(new NodeUpdateSchedulerEvent(node));
  }

  public void finish(ApplicationAttemptId id) {
    scheduler.handle(new AppAttemptRemovedSchedulerEvent(id, RMAppAttemptState.FINISHED, false));
    scheduler.handle(new AppRemovedSchedulerEvent(id.getApplicationId(), RMAppState.FINISHED));
  }

  @Override
  public void close() {
    manager.stop();
  }

  private static class SilentResourceManager extends ResourceManager {
    @Override
    protected Dispatcher createDispatcher() {
      return new Dispatcher() {
        @Override
        public EventHandler<Event> getEventHandler() {
          return event -> {};
        }

        @Override
        public void register(Class<? extends Enum> type, EventHandler handler) {}
      };
    }

    @Override
    protected RMNodeLabelsManager createNodeLabelManager() {
      return new RMNodeLabelsManager() {
        @Override
        protected void initNodeLabelStore(Configuration conf) {}
      };
    }
  }
}

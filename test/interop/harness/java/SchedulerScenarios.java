import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.*;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.resourcemanager.rmcontainer.RMContainer;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNode;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler;
import org.apache.hadoop.yarn.util.resource.Resources;

/** Reads a scenario from each line and prints its result on one. Their shapes are in schedulers/scenario.ts. */
public class SchedulerScenarios {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Hadoop needs a few heartbeats to give up a reservation or a wait for locality. */
  private static final int QUIET_ROUNDS = 3;

  private final BareScheduler bare;
  private final List<RMNode> nodes = new ArrayList<>();
  private final Map<String, ApplicationAttemptId> applications = new LinkedHashMap<>();

  SchedulerScenarios(BareScheduler bare) {
    this.bare = bare;
  }

  public static void main(String[] args) throws Exception {
    var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = input.readLine()) != null; ) {
      System.out.println(JSON.writeValueAsString(run(JSON.readTree(line))));
    }
    System.exit(0);
  }

  private static Map<String, Object> run(JsonNode scenario) throws Exception {
    Map<String, String> settings = new HashMap<>();
    scenario.get("settings").fields().forEachRemaining(each -> settings.put(each.getKey(), each.getValue().asText()));
    BareScheduler bare;
    try {
      bare = new BareScheduler(settings);
    } catch (RuntimeException refusal) {
      return Map.of("refusal", ExceptionUtils.getRootCauseMessage(refusal), "snapshots", List.of());
    }
    try (bare) {
      return Map.of("snapshots", new SchedulerScenarios(bare).play(scenario));
    }
  }

  private List<Object> play(JsonNode scenario) throws Exception {
    for (JsonNode node : scenario.get("nodes")) nodes.add(bare.addNode(resource(node), "/rack", label(node)));
    List<Object> snapshots = new ArrayList<>();
    for (JsonNode step : scenario.get("steps")) {
      String name = step.path("application").asText();
      switch (step.get("kind").asText()) {
        case "submit" -> submit(name, step);
        case "ask" -> ask(applications.get(name), step);
        case "finish" -> Optional.ofNullable(applications.remove(name)).ifPresent(bare::finish);
        case "preempt" -> preempt((FairScheduler) bare.scheduler);
        case "settle" -> {
          settle();
          snapshots.add(Map.of("applications", holdings(), "queues", shares(label(step)), "places", places()));
        }
        default -> throw new IllegalArgumentException("Unknown step " + step);
      }
    }
    return snapshots;
  }

  private void submit(String name, JsonNode step) throws InterruptedException {
    var id = bare.submit(step.get("queue").asText(), step.get("user").asText(), step.path("priority").asInt(),
        resource(step.get("master")), label(step), step.path("managed").asBoolean());
    if (id != null) applications.put(name, id);
    // Ties are broken by the millisecond of submission.
    Thread.sleep(1);
  }

  private void ask(ApplicationAttemptId id, JsonNode step) {
    if (id == null) return;
    var request = BareScheduler.request(1, resource(step.get("size")), step.get("count").asInt(), label(step));
    bare.allocate(id, List.of(request), List.of());
  }

  private void settle() {
    for (int quiet = 0; quiet < QUIET_ROUNDS; ) {
      var before = holdings();
      if (bare.scheduler instanceof FairScheduler fair) fair.update();
      nodes.forEach(bare::heartbeat);
      quiet = holdings().equals(before) ? quiet + 1 : 0;
    }
  }

  /** The work of the preemption thread, which is not started, and is private. */
  private void preempt(FairScheduler fair) throws ReflectiveOperationException {
    Object thread = FieldUtils.readField(fair, "preemptionThread", true);
    Object starvedApps = MethodUtils.invokeMethod(fair.getContext(), true, "getStarvedApps");
    var starved = (Queue<?>) FieldUtils.readField(starvedApps, "appsToProcess", true);
    for (Object before = null; !holdings().equals(before); settle()) {
      before = holdings();
      starved.clear();
      fair.update();
      var victims = new ArrayList<Object>();
      for (Object application; (application = starved.poll()) != null; ) {
        victims.addAll((List<?>) MethodUtils.invokeMethod(thread, true, "identifyContainersToPreempt", application));
      }
      for (Object victim : victims) fair.killContainer((RMContainer) victim);
    }
  }

  private Map<String, Object> holdings() {
    Map<String, Object> holdings = new LinkedHashMap<>();
    applications.forEach((name, id) -> {
      Resource held = Resource.newInstance(0, 0);
      for (var container : bare.scheduler.getApplicationAttempt(id).getLiveContainers()) {
        Resources.addTo(held, container.getAllocatedResource());
      }
      holdings.put(name, json(held));
    });
    return holdings;
  }

  private Map<String, Object> places() {
    Map<String, Object> places = new LinkedHashMap<>();
    applications.forEach((name, id) -> {
      var attempt = bare.scheduler.getApplicationAttempt(id);
      places.put(name, Map.of("queue", attempt.getQueue().getQueueName(), "headroom", json(attempt.getHeadroom())));
    });
    return places;
  }

  private Map<String, Object> shares(String label) {
    Map<String, Object> shares = new TreeMap<>();
    if (bare.scheduler instanceof FairScheduler fair) {
      for (FSQueue queue : fair.getQueueManager().getQueues()) {
        shares.put(queue.getName(), Map.of("guarantee", json(queue.getFairShare()),
            "steadyShare", json(queue.getSteadyFairShare()), "maximum", json(queue.getMaxShare())));
      }
    } else {
      for (CSQueue queue : ((CapacityScheduler) bare.scheduler).getCapacitySchedulerQueueManager().getQueues().values()) {
        shares.put(queue.getQueuePath(), Map.of("guarantee", json(queue.getEffectiveCapacity(label)),
            "maximum", json(queue.getEffectiveMaxCapacity(label))));
      }
    }
    return shares;
  }

  private static String label(JsonNode holder) {
    return holder.path("label").asText("");
  }

  private static Resource resource(JsonNode size) {
    return Resource.newInstance(size.get("memoryMb").asLong(), size.get("vcores").asInt());
  }

  private static Map<String, Object> json(Resource resource) {
    return Map.of("memoryMb", resource.getMemorySize(), "vcores", resource.getVirtualCores());
  }
}

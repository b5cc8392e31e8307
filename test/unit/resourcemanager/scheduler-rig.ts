import { choosePolicy } from '../../../services/resourcemanager/policies.ts';
import { PoolNode } from '../../../services/resourcemanager/scheduler/partition.ts';
import { limitOnLineage } from '../../../services/resourcemanager/scheduler/policy.ts';
import { Scheduler } from '../../../services/resourcemanager/scheduler/scheduler.ts';
import { Configuration } from '../../../shared/config/configuration.ts';

export const GB = 1024;

/** Keys without their `yarn.scheduler.capacity.` prefix. */
export function capacityConfig(keys) {
  const entries = Object.entries(keys).map(([key, value]) => [
    `yarn.scheduler.capacity.${key}`,
    String(value),
  ]);
  return new Configuration(Object.fromEntries(entries));
}

export function row(
  location,
  count,
  { gb = 1, vcores = 1, priority = 0, requestId = 0, relaxLocality = true, label = '' } = {},
) {
  return { location, count, priority, requestId, relaxLocality, label, size: { memoryMb: gb * GB, vcores } };
}

function policyOf(keys) {
  return choosePolicy(keys instanceof Configuration ? keys : capacityConfig(keys));
}

/** A scheduler on nodes `h1`, `h2`, ..., which are dealt round the racks `/r1` and `/r2`. */
export class SchedulerRig {
  nowMs = 0;
  retryAtMs = Number.POSITIVE_INFINITY;
  readonly scheduler: Scheduler;
  readonly nodes: PoolNode[] = [];
  #submissions = 0;
  #nodesAdded = 0;

  constructor(keys, { nodes = 10, nodeGb = 10 } = {}) {
    this.scheduler = new Scheduler(policyOf(keys), { memoryMb: GB, vcores: 1 });
    for (let count = 0; count < nodes; count++) this.addNode(nodeGb);
  }

  reconfigure(keys) {
    this.scheduler.reconfigure(policyOf(keys));
  }

  /** The limit that holds the claimant back, if any does. */
  limitOn(claimant) {
    const { policy } = this.scheduler;
    if (!claimant.active) return policy.limitOnActivating(claimant);
    const { asks, account } = claimant.home;
    const [ask] = asks.inOrder;
    return ask && (limitOnLineage(policy, account, ask.size) ?? policy.limitOnUser(claimant.home));
  }

  addNode(gb, { vcores = 8, label = '' } = {}) {
    const index = this.#nodesAdded++;
    const host = `h${index + 1}`;
    const node = new PoolNode(
      `${host}:1`,
      host,
      `/r${(index % 2) + 1}`,
      { memoryMb: gb * GB, vcores },
      label,
    );
    this.nodes.push(node);
    this.scheduler.addNode(node);
  }

  submit(queue, rows = [], { user = 'ann', masterGb = 1, priority = 0, label = '' } = {}) {
    const [leaf] = this.scheduler.queues.named(queue);
    const claimant = this.scheduler.addClaimant(leaf, {
      user,
      priority,
      order: ++this.#submissions,
      masterSize: { memoryMb: masterGb * GB, vcores: 1 },
      masterPartition: this.scheduler.partition(label),
    });
    this.scheduler.request(claimant, rows);
    return claimant;
  }

  allocate() {
    const { grants, retryAtMs } = this.scheduler.allocate(this.nowMs);
    this.retryAtMs = retryAtMs;
    return grants;
  }

  /** The hosts of what is granted at that time. */
  hostsAt(nowMs) {
    this.nowMs = nowMs;
    return this.allocate().map(({ node }) => node.host);
  }
}

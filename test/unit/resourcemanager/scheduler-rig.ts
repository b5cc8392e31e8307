import { readCapacityRules } from '../../../services/resourcemanager/capacity/configuration.ts';
import { CapacityPolicy } from '../../../services/resourcemanager/capacity/policy.ts';
import { NodePool, PoolNode } from '../../../services/resourcemanager/scheduler/node-pool.ts';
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

export function row(location, count, { gb = 1, priority = 0, requestId = 0, relaxLocality = true } = {}) {
  return { location, count, priority, requestId, relaxLocality, size: { memoryMb: gb * GB, vcores: 1 } };
}

/** A scheduler on nodes `h1`, `h2`, ..., which are dealt round the racks `/r1` and `/r2`. */
export class SchedulerRig {
  nowMs = 0;
  retryAtMs = Number.POSITIVE_INFINITY;
  readonly pool = new NodePool(GB);
  readonly scheduler: Scheduler;
  readonly nodes: PoolNode[] = [];
  #submissions = 0;
  #nodesAdded = 0;

  constructor(keys, { nodes = 10, nodeGb = 10 } = {}) {
    const config = keys instanceof Configuration ? keys : capacityConfig(keys);
    this.scheduler = new Scheduler(this.pool, new CapacityPolicy(readCapacityRules(config), this.pool));
    for (let count = 0; count < nodes; count++) this.addNode(nodeGb);
  }

  addNode(gb) {
    const index = this.#nodesAdded++;
    const host = `h${index + 1}`;
    const node = new PoolNode(`${host}:1`, host, `/r${(index % 2) + 1}`, { memoryMb: gb * GB, vcores: 8 });
    this.nodes.push(node);
    this.scheduler.addNode(node);
  }

  submit(queue, rows = [], { user = 'ann', masterGb = 1 } = {}) {
    const [leaf] = this.scheduler.queuesNamed(queue);
    const claimant = this.scheduler.addClaimant(leaf, user, ++this.#submissions, masterGb * GB);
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

// `resourcemanager.ts DIR NODES` runs the workload on a ResourceManager without its ports.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { createResourceManager } from '../../../services/resourcemanager/resource-manager.ts';
import { State, stateMachine } from '../../../services/resourcemanager/state.ts';
import { Configuration } from '../../../shared/config/configuration.ts';
import { createRealHost } from '../../../shared/host/real/index.ts';
import { openLocalJournal } from '../../../shared/journal/local-journal.ts';
import { AllocateRequest } from '../../../shared/protocol/yarn/application-master.ts';
import { NodeRegistration } from '../../../shared/protocol/yarn/node-tracker.ts';
import {
  ApplicationSubmissionContext,
  type ContainerId,
  ResourceRequest,
} from '../../../shared/protocol/yarn/records.ts';
import * as workload from './workload.ts';

const [dir, nodesText] = process.argv.slice(2);
const nodeCount = Number(nodesText);
const config = new Configuration({ ...workload.SETTINGS, 'minidoop.resourcemanager.allocate-hold-ms': '0' });
const host = createRealHost();
const state = new State();
const journal = await openLocalJournal(host, stateMachine(state), { path: join(dir, 'journal') });
const setup = { config, secret: Buffer.alloc(32), superuser: 'bench' };
const { applications, nodes } = createResourceManager(host, setup, { state, journal });

/** With its defaults, as it would arrive. */
function received(schema, fields) {
  return schema.decode(schema.encode(fields));
}

class Master {
  readonly #attempt;
  readonly #held: ContainerId[] = [];
  readonly #blank = received(AllocateRequest, {});
  #responseId = 0;

  constructor(queue: string) {
    const applicationId = applications.newId();
    applications.submit(
      received(ApplicationSubmissionContext, { applicationId, queue, unmanagedAm: true }),
      queue,
    );
    this.#attempt = applications.getAttempt({ applicationId, attemptId: 1 });
    this.#attempt.register({ host: 'master', rpcPort: 0, trackingUrl: '' });
  }

  /** Returns the number of new containers. */
  async allocate(asks: ResourceRequest[], releaseCount: number): Promise<number> {
    const releases = this.#held.splice(0, releaseCount);
    const request = { ...this.#blank, responseId: this.#responseId, asks, releases };
    const { responseId, allocatedContainers = [] } = await this.#attempt.hearFromMaster().allocate(request);
    this.#responseId = responseId;
    for (const { id } of allocatedContainers) this.#held.push(id);
    return allocatedContainers.length;
  }
}

const masters = Array.from({ length: workload.QUEUES }, (_, index) => new Master(`q${index}`));
const capability = { memoryMb: 1024, vcores: 1 };
const backlog = received(ResourceRequest, {
  priority: { priority: 1 },
  resourceName: '*',
  capability,
  numContainers: 1e8,
});
for (const master of masters) await master.allocate([backlog], 0);

for (let index = 0; index < nodeCount; index++) {
  const registration = received(NodeRegistration, {
    nodeId: { host: `host${index}`, port: 1 },
    rack: `/rack${Math.floor(index / workload.NODES_PER_RACK)}`,
    capability: { memoryMb: 1024 * workload.CONTAINERS_PER_NODE, vcores: workload.CONTAINERS_PER_NODE },
  });
  nodes.add(`nm${index}`, registration, () => {});
}

async function collect(wanted: number, releasesPerCall: number): Promise<number> {
  let granted = 0;
  while (granted < wanted) {
    await journal.whenDurable();
    for (const master of masters) granted += await master.allocate([], releasesPerCall);
  }
  return granted;
}

const room = nodeCount * workload.CONTAINERS_PER_NODE;
assert.equal(await collect(room, 0), room);
for (let run = 0; run < workload.WARM_UPS + workload.RUNS; run++) {
  const start = process.cpuUsage();
  const granted = await collect(workload.CONTAINERS_PER_RUN, workload.RELEASES_PER_CALL);
  const { user, system } = process.cpuUsage(start);
  console.log(`cost ${(user + system) / granted}`);
}
process.exit();

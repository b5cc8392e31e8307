import assert from 'node:assert/strict';
import { type Program, startJava } from '../../interop/harness/index.ts';
import * as workload from '../allocation/workload.ts';
import { median } from '../measure.ts';
import { bundlePrograms, launch } from '../programs.ts';
import type { Readings, Row } from '../row.ts';
import { withTemporaryFolder } from '../temporary-folder.ts';

const NODES = 5000;
const FEW_NODES = 500;

/** Microseconds of CPU for each container, once warm. */
async function costOf(program: Program): Promise<number> {
  const { stdout } = await program.success();
  const costs = [...stdout.matchAll(/^cost (\S+)/gm)].map(([, cost]) => Number(cost));
  assert.equal(costs.length, workload.WARM_UPS + workload.RUNS);
  return median(costs.slice(workload.WARM_UPS));
}

async function ourCost(nodes: number): Promise<number> {
  return withTemporaryFolder(async (dir) => {
    await bundlePrograms(dir, ['allocation/resourcemanager.ts']);
    return await costOf(launch(dir, 'resourcemanager', [`${nodes}`]));
  });
}

async function peerCost(nodes: number): Promise<number> {
  const numbers = {
    nodes,
    queues: workload.QUEUES,
    nodesPerRack: workload.NODES_PER_RACK,
    containersPerNode: workload.CONTAINERS_PER_NODE,
    releasesPerCall: workload.RELEASES_PER_CALL,
    containersPerRun: workload.CONTAINERS_PER_RUN,
    runs: workload.WARM_UPS + workload.RUNS,
  };
  const jvmOptions = ['-Xmx2g', ...Object.entries(numbers).map(([name, value]) => `-D${name}=${value}`)];
  const settings = Object.entries(workload.SETTINGS).map(([key, value]) => `${key}=${value}`);
  return costOf(await startJava('AllocationRate', settings, { logLevel: 'ERROR', jvmOptions }));
}

/** Shared by the comparison and the reading. */
let ourCostAtScale: Promise<number> | undefined;

export default {
  work: `Containers allocated, ${NODES.toLocaleString('en')} nodes, ${workload.QUEUES} queues`,
  unit: 'a CPU second',
  better: 'higher',
  target: 2,
  async measure() {
    const peer = 1e6 / (await peerCost(NODES));
    ourCostAtScale ??= ourCost(NODES);
    return [{ against: 'CapacityScheduler', ours: 1e6 / (await ourCostAtScale), peer }];
  },
  async read() {
    const peer = { against: `ours with ${FEW_NODES} nodes`, figure: await ourCost(FEW_NODES) };
    const work = `CPU for each container, ${NODES.toLocaleString('en')} nodes`;
    return [{ work, unit: 'µs', ours: await (ourCostAtScale ?? ourCost(NODES)), peer }];
  },
} satisfies Row & Readings;

import { expect, test } from 'vitest';
import { sleep } from '../../../shared/host/time.ts';
import { YarnClient } from '../../../shared/yarn/index.ts';
import { submitCommand } from '../../support/applications.ts';
import { withSimulatedCluster } from '../../support/simulated-cluster.ts';
import { withSimulatedNode } from './rig.ts';

const MB = 2 ** 20;
const INTERVAL_MS = 3000;

const processOf = (pid, residentMb, virtualMb = residentMb) => ({
  pid,
  parentPid: 1,
  sessionId: 1,
  name: 'java',
  cpuMs: 0,
  residentBytes: residentMb * MB,
  virtualBytes: virtualMb * MB,
});

/** Runs a container of 1 GB that shows each of the trees to one sample, then exits with 0. */
function outcomeOf(trees, settings = {}) {
  const program = async ({ clock }, { tree }) => {
    for (const processes of trees) {
      tree.splice(0, tree.length, ...processes);
      await sleep(clock, INTERVAL_MS);
    }
    return 0;
  };
  return withSimulatedNode({ programs: { program }, settings }, (rig) => rig.run({ command: 'program' }));
}

const parent = processOf(1, 768);
const pair = [parent, processOf(2, 768)];
const sparse = [processOf(1, 100, 3000)];

test.each([
  ['at its size', [[processOf(1, 1024)], [processOf(1, 1024)]], {}, 0],
  ['whose short-lived children each pass its size', [pair, [parent, processOf(3, 768)]], {}, 0],
  ['whose processes together stay past its size', [pair, pair], {}, -104],
  ['that is past twice its size even once', [[processOf(1, 2049)]], {}, -104],
  ['past its size, unchecked', [pair, pair], { 'yarn.nodemanager.pmem-check-enabled': 'false' }, 0],
  ['past its size, unmonitored', [pair, pair], { 'yarn.nodemanager.container-monitor.enabled': 'false' }, 0],
  ['with much virtual memory', [sparse, sparse], {}, 0],
  [
    'with much virtual memory, checked',
    [sparse, sparse],
    { 'yarn.nodemanager.vmem-check-enabled': 'true' },
    -103,
  ],
])('a container %s', async (_, trees, settings, exitStatus) => {
  expect(await outcomeOf(trees, settings)).toMatchObject({ exitStatus });
});

test("a kill is explained in Hadoop's words", async () => {
  expect((await outcomeOf([pair, pair])).diagnostics).toContain(
    "containerID=container_1700000000000_0001_01_000001] is running 536870912B beyond the 'PHYSICAL' memory limit. " +
      'Current usage: 1.5 GB of 1 GB physical memory used; 1.5 GB of 2.1 GB virtual memory used. Killing container.\n' +
      'Dump of the process-tree for ',
  );
});

test("a node's report has what its containers use, and nothing once they are gone", () => {
  const busy = async ({ clock }, { tree }) => {
    for (let cpuMs = 0; ; cpuMs += 150) {
      tree[0] = { ...processOf(1, 300, 900), cpuMs };
      await sleep(clock, 100);
    }
  };
  return withSimulatedCluster({ nodes: 1, racks: 1, programs: () => busy }, async ({ host, config }) => {
    const yarn = new YarnClient(host, { config, user: 'alice' });
    const settled = async () => {
      await sleep(host.clock, 4 * INTERVAL_MS);
      return (await yarn.nodes())[0].containersUtilization;
    };
    const { id } = await submitCommand(yarn, 'busy');
    expect(await settled()).toEqual({ physicalMb: 300, virtualMb: 900, cores: expect.closeTo(1.5) });
    await yarn.kill(id);
    expect(await settled()).toEqual({ physicalMb: 0, virtualMb: 0, cores: 0 });
  });
});

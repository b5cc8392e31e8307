// Labels, borrowing, and changes to queues and applications while containers run.
import { expect, test } from 'vitest';
import { ClockedRig } from './clocked-rig.ts';
import { capacityConfig, GB, row } from './scheduler-rig.ts';

const KEYS = {
  'root.queues': 'a,b',
  'root.a.capacity': 50,
  'root.b.capacity': 50,
  'root.a.accessible-node-labels': 'gpu',
  'root.b.accessible-node-labels': 'gpu',
  'root.accessible-node-labels.gpu.capacity': 100,
  'root.a.accessible-node-labels.gpu.capacity': 50,
  'root.b.accessible-node-labels.gpu.capacity': 50,
  'user-limit-factor': 100,
  'maximum-am-resource-percent': 1,
};
const GPU = { label: 'gpu' };

/** h1 and h2 have no label, and h3 has. Each holds 4 GB. */
function cluster({ lends = false, keys = KEYS } = {}) {
  const rig = new ClockedRig(keys, { nodes: 2, nodeGb: 4 });
  rig.addNode(4, GPU);
  rig.scheduler.partition('gpu').lendsRoom = lends;
  return rig;
}

function usedGb({ scheduler }, queue, label = '') {
  return scheduler.queues.named(queue)[0].accountIn(scheduler.partition(label)).used.memoryMb / GB;
}

test('an exclusive label serves only the asks that name it', () => {
  const rig = cluster();
  rig.submit('a', [row('*', 100)]);
  expect(rig.hostsAt(0)).not.toContain('h3');
  rig.submit('b', [row('*', 100, GPU)]);
  expect(rig.hostsAt(0)).toEqual(['h3', 'h3', 'h3', 'h3']);
});

test('idle room is lent after the asks with the label, and after the nodes without it', () => {
  const rig = cluster({ lends: true });
  rig.submit('a', [row('*', 100)]);
  rig.submit('b', [row('*', 1, GPU)]);
  rig.allocate();
  expect([usedGb(rig, 'a'), usedGb(rig, 'a', 'gpu'), usedGb(rig, 'b', 'gpu')]).toEqual([8, 3, 1]);
});

test('neither a master nor a queue without the label borrows', () => {
  const keys = {
    ...KEYS,
    'root.a.accessible-node-labels': ' ',
    'root.a.accessible-node-labels.gpu.capacity': 0,
    'root.b.accessible-node-labels.gpu.capacity': 100,
  };
  const rig = cluster({ lends: true, keys });
  rig.submit('a', [row('*', 100)]);
  rig.allocate();
  rig.submit('b', [row('*', 1)]);
  rig.allocate();
  expect(usedGb(rig, 'root', 'gpu')).toBe(0);
});

test('an ask that holds out for its host does not borrow meanwhile', () => {
  const rig = cluster({ lends: true });
  rig.submit('a', [row('h1', 9), row('/r1', 9), row('*', 9)]);
  expect(rig.hostsAt(0)).toEqual(['h1', 'h1', 'h1', 'h1']);
  rig.pass(1001);
  expect([usedGb(rig, 'a'), usedGb(rig, 'a', 'gpu')]).toEqual([8, 1]);
});

test('a borrower gives up its reservation at home, and others get that room at once', () => {
  const rig = cluster({ lends: true });
  const large = rig.submit('a', [row('*', 4)]);
  rig.allocate();
  rig.scheduler.request(large, [row('*', 1, { gb: 4 })]);
  rig.submit('a', [row('*', 4)], { user: 'bob' });
  rig.pass(1);
  expect([usedGb(rig, 'a'), usedGb(rig, 'a', 'gpu'), rig.scheduler.reservations.all]).toEqual([8, 4, []]);
});

test('borrowed containers are the first to be preempted', () => {
  const keys = capacityConfig(KEYS).with({ 'yarn.resourcemanager.scheduler.monitor.enable': 'true' });
  const rig = cluster({ lends: true, keys });
  rig.submit('a', [row('*', 9)]);
  const borrowed = rig.allocate().at(-1);
  rig.submit('a', [row('*', 3, GPU)]);
  rig.allocate();
  rig.submit('b', [row('*', 1, GPU)]);
  rig.pass(60_000);
  expect(rig.preempted.map((grant) => grant === borrowed)).toEqual([true]);
});

test('a new maximum kills nothing, and binds from then on', () => {
  const rig = cluster();
  rig.submit('a', [row('*', 100)]);
  const grants = rig.allocate();
  rig.reconfigure({ ...KEYS, 'root.a.maximum-capacity': 50 });
  expect(usedGb(rig, 'a')).toBe(8);
  for (const grant of grants) rig.release(grant);
  expect(rig.allocate()).toHaveLength(4);
});

test('a change of calculator decides what fits from then on', () => {
  const calculator = 'org.apache.hadoop.yarn.util.resource.DominantResourceCalculator';
  const rig = cluster({ keys: { ...KEYS, 'resource-calculator': calculator } });
  rig.submit('a', [row('*', 100, { vcores: 8 })]);
  expect(rig.allocate()).toHaveLength(2);
  rig.reconfigure(KEYS);
  expect(rig.allocate()).toHaveLength(6);
});

test('queues that would strand an application are refused, and the old ones stay', () => {
  const rig = cluster();
  rig.submit('a', [row('*', 2)]);
  expect(() => rig.reconfigure({ 'root.queues': 'b', 'root.b.capacity': 100 })).toThrow(
    "root.a can't be removed",
  );
  expect(rig.allocate()).toHaveLength(2);
});

test("a moved application takes its containers along, and comes under the new queue's limits", () => {
  const rig = cluster({ keys: { ...KEYS, 'root.a.maximum-capacity': 50 } });
  const claimant = rig.submit('a', [row('*', 100), row('*', 1, { ...GPU, requestId: 1 })]);
  expect(rig.allocate()).toHaveLength(5);
  rig.scheduler.move(claimant, rig.scheduler.queues.named('b')[0]);
  rig.allocate();
  expect([usedGb(rig, 'a'), usedGb(rig, 'b'), usedGb(rig, 'b', 'gpu')]).toEqual([0, 8, 1]);
});

test('containers that are found running count, even past the maximum', () => {
  const rig = cluster({ keys: { ...KEYS, 'root.a.maximum-capacity': 50 } });
  const claimant = rig.submit('a', [row('*', 1)]);
  for (const node of rig.nodes.slice(0, 2))
    rig.scheduler.adopt(claimant, { node, size: { memoryMb: 3 * GB, vcores: 1 }, priority: 0, requestId: 0 });
  expect([rig.allocate(), usedGb(rig, 'a')]).toEqual([[], 6]);
});

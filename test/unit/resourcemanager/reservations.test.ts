import { expect, test } from 'vitest';
import { row, SchedulerRig } from './scheduler-rig.ts';

const KEYS = { 'maximum-am-resource-percent': 1 };

/** Three nodes of 4 GB with 2 GB free on each, and an application that has reserved one of them. */
function fragmented() {
  const rig = new SchedulerRig(KEYS, { nodes: 3, nodeGb: 4 });
  const small = rig.submit('default', [row('*', 6)]);
  const running = rig.allocate();
  const large = rig.submit('default', [row('*', 1, { gb: 4 })]);
  expect(rig.allocate()).toEqual([]);
  const [{ node }, ...others] = rig.scheduler.reservations.all;
  expect(others).toEqual([]);
  return { rig, small, large, node, running };
}

test('a reserved node takes nothing else until the large container fits', () => {
  const { rig, large, node, running } = fragmented();
  const [first, second] = running.filter((grant) => grant.node === node);
  rig.submit('default', [row('*', 100)]);
  rig.scheduler.release(first);
  expect(rig.hostsAt(0)).not.toContain(node.host);
  rig.scheduler.release(second);
  expect(rig.hostsAt(0)).toContain(node.host);
  expect([large.used.memoryMb, rig.scheduler.reservations.all]).toEqual([4096, []]);
});

test('room that appears elsewhere is taken, and the reservation is given up', () => {
  const { rig, node } = fragmented();
  rig.addNode(4);
  expect([rig.hostsAt(0), node.reserved]).toEqual([['h4'], false]);
});

test.each([
  ['its ask is cancelled', ({ rig, large }) => rig.scheduler.request(large, [row('*', 0, { gb: 4 })])],
  ['its ask is resized', ({ rig, large }) => rig.scheduler.request(large, [row('*', 1, { gb: 3 })])],
  [
    'its node is blacklisted',
    ({ rig, large, node }) => rig.scheduler.updateBlacklist(large, [node.rack], []),
  ],
  ['its application ends', ({ rig, large }) => rig.scheduler.removeClaimant(large)],
  ['its application moves', ({ rig, large }) => rig.scheduler.move(large, large.queue)],
  ['the queues change', ({ rig }) => rig.reconfigure(KEYS)],
])('a reservation ends when %s', (_, change) => {
  const story = fragmented();
  change(story);
  const { queues, unlabelled } = story.rig.scheduler;
  expect([story.node.reserved, queues.root.accountIn(unlabelled).used.memoryMb]).toEqual([false, 6 * 1024]);
});

test('a node that is too small is never reserved', () => {
  const rig = new SchedulerRig(KEYS, { nodes: 3, nodeGb: 4 });
  rig.submit('default', [row('*', 1, { gb: 5 })]);
  expect([rig.allocate(), rig.scheduler.reservations.all]).toEqual([[], []]);
});

test('a large container starts in a full cluster where small ones end one at a time', () => {
  const rig = new SchedulerRig(KEYS, { nodes: 3, nodeGb: 4 });
  const large = rig.submit('default');
  rig.submit('default', [row('*', 1000)]);
  const running = rig.allocate();
  rig.scheduler.request(large, [row('*', 1, { gb: 4 })]);
  for (const grant of running) {
    rig.scheduler.release(grant);
    rig.allocate();
  }
  expect(large.used.containers).toBe(1);
});

test('a container that its queue could never hold keeps nobody waiting', () => {
  const rig = new SchedulerRig(KEYS, { nodes: 1, nodeGb: 4 });
  rig.submit('default', [row('*', 1, { gb: 5 })]);
  rig.submit('default', [row('*', 4)]);
  expect(rig.allocate()).toHaveLength(4);
});

// Four nodes beat once a second, so each heartbeat that Hadoop would let pass is worth 250 ms.
// h1 and h3 are on /r1; h2 and h4 are on /r2.
import { expect, test } from 'vitest';
import { row, SchedulerRig } from './scheduler-rig.ts';

const STRICT = { relaxLocality: false };

function fourNodes(keys = {}) {
  return new SchedulerRig(keys, { nodes: 4, nodeGb: 2 });
}

/** Fills the hosts, and returns the containers that do it. */
function fill(rig, ...hosts) {
  rig.submit('default', [...hosts.map((host) => row(host, 1)), row('*', hosts.length, { gb: 2, ...STRICT })]);
  return rig.allocate();
}

test('containers that name no place are spread out at once', () => {
  const rig = fourNodes();
  rig.submit('default', [row('*', 4)]);
  expect(rig.hostsAt(0).sort()).toEqual(['h1', 'h2', 'h3', 'h4']);
});

test('hosts get what was asked of them, and `*` is the total', () => {
  const rig = fourNodes();
  rig.submit('default', [row('h2', 2), row('h3', 1), row('/r2', 2), row('/r1', 1), row('*', 3)]);
  expect(rig.hostsAt(0).sort()).toEqual(['h2', 'h2', 'h3']);
});

test('an ask waits for its host, then its rack, then takes any node', () => {
  const rig = fourNodes({ 'node-locality-delay': 1, 'rack-locality-additional-delay': 2 });
  fill(rig, 'h1');
  rig.submit('default', [row('h1', 2), row('/r1', 2), row('*', 2, { gb: 2 })]);
  expect([rig.hostsAt(0), rig.retryAtMs]).toEqual([[], 250]);
  expect([rig.hostsAt(250), rig.retryAtMs]).toEqual([['h3'], 1000]);
  expect(rig.hostsAt(999)).toEqual([]);
  expect(rig.hostsAt(1000)).toEqual([expect.stringMatching(/h[24]/)]);
});

test('by default the wait grows with the number of containers and places', () => {
  const rig = fourNodes();
  fill(rig, 'h1', 'h3');
  // 4 containers x 2 places / 4 nodes = 2 heartbeats.
  rig.submit('default', [row('h1', 4), row('/r1', 4), row('*', 4)]);
  expect([rig.hostsAt(0), rig.retryAtMs]).toEqual([[], 500]);
  expect(rig.hostsAt(500)).toHaveLength(4);
});

test('an ask that may not relax waits for its host, and does not hold up the others', () => {
  const rig = fourNodes();
  const [blocker] = fill(rig, 'h1');
  rig.submit('default', [
    row('h1', 1),
    row('/r1', 1, STRICT),
    row('*', 1, STRICT),
    row('*', 1, { priority: 5 }),
  ]);
  expect(rig.allocate().map(({ priority }) => priority)).toEqual([5]);
  expect([rig.hostsAt(60_000), rig.retryAtMs]).toEqual([[], Number.POSITIVE_INFINITY]);
  rig.scheduler.release(blocker);
  expect(rig.hostsAt(60_001)).toEqual(['h1']);
});

test('a host that joins later serves the ask that waited for it', () => {
  const rig = fourNodes();
  rig.submit('default', [row('h5', 1), row('*', 1, STRICT)]);
  expect(rig.hostsAt(0)).toEqual([]);
  rig.addNode(2);
  expect(rig.hostsAt(1)).toEqual(['h5']);
});

test('lower priority numbers go first, and hold back the rest', () => {
  const rig = fourNodes();
  rig.submit('default', [row('*', 4, { priority: 20 }), row('*', 3, { priority: 10, gb: 2 })]);
  expect(rig.allocate().map(({ priority }) => priority)).toEqual([10, 10, 10, 20, 20]);

  const other = fourNodes();
  other.submit('default', [row('*', 1, { priority: 20 }), row('*', 1, { priority: 10, gb: 3 })]);
  expect(other.allocate()).toEqual([]);
});

test('counts replace earlier ones, and zero cancels', () => {
  const rig = fourNodes();
  const claimant = rig.submit('default', [row('*', 5), row('*', 5, { requestId: 1 })]);
  rig.scheduler.request(claimant, [row('*', 2), row('*', 0, { requestId: 1 })]);
  expect(rig.allocate().map(({ requestId }) => requestId)).toEqual([0, 0]);
});

test('blacklisted hosts and racks are passed over until they are taken off the list', () => {
  const rig = fourNodes();
  const claimant = rig.submit('default', [row('h1', 1), row('*', 1, STRICT), row('*', 3, { requestId: 1 })]);
  rig.scheduler.updateBlacklist(claimant, ['/r1', 'h2'], []);
  expect(rig.hostsAt(0)).toEqual(['h4', 'h4']);
  rig.scheduler.updateBlacklist(claimant, [], ['/r1']);
  expect(rig.hostsAt(0)).toEqual(['h1', 'h3']);
});

test('a retracted container is asked for again, in the same place', () => {
  const rig = fourNodes();
  rig.submit('default', [row('h3', 1), row('*', 1, STRICT)]);
  rig.scheduler.retract(rig.allocate()[0]);
  expect(rig.hostsAt(0)).toEqual(['h3']);
});

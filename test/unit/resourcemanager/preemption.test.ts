// Ten nodes of 10 GB. Checks come every 3 s, and a warning lasts 15 s, so the first kills are at 18 s.
import { expect, test } from 'vitest';
import { ClockedRig } from './clocked-rig.ts';
import { capacityConfig, GB, row } from './scheduler-rig.ts';

const PREEMPTION = 'yarn.resourcemanager.monitor.capacity.preemption.';
const HALVES = {
  'root.queues': 'a,b',
  'root.a.capacity': 50,
  'root.b.capacity': 50,
  'user-limit-factor': 100,
  'maximum-am-resource-percent': 1,
};
const AT_ONCE = { total_preemption_per_round: 1, natural_termination_factor: 1 };

function configOf(queues, preemption = {}) {
  return capacityConfig({ ...HALVES, ...queues }).with({
    'yarn.resourcemanager.scheduler.monitor.enable': 'true',
    ...Object.fromEntries(Object.entries(preemption).map(([key, value]) => [PREEMPTION + key, `${value}`])),
  });
}

/** Queue `a` has filled the cluster, and wants more. */
function taken(queues = {}, preemption = {}, leaf = 'a') {
  const rig = new ClockedRig(configOf(queues, preemption));
  const hog = rig.submit(leaf, [row('*', 1000)]);
  return { rig, hog, grants: rig.allocate() };
}

const gbOf = ({ used }) => used.memoryMb / GB;

test("by default a round takes a fifth of a tenth of the cluster, after Hadoop's wait", () => {
  const { rig, grants } = taken();
  const starved = rig.submit('b', [row('*', 50)]);
  rig.pass(17_999);
  expect([rig.warned, rig.preempted]).toEqual([grants.slice(-2), []]);
  rig.pass(2);
  expect([rig.preempted.length, gbOf(starved)]).toEqual([2, 2]);
});

test.each([
  ['it wants its guarantee', {}, {}, 1000, 50],
  ['it wants less', {}, {}, 7, 7],
  ['a tenth over is ignored', { 'root.a.capacity': 95, 'root.b.capacity': 5 }, {}, 1000, 0],
  ['its user may hold less', { 'root.b.user-limit-factor': 0.2 }, {}, 1000, 10],
  ['the other is exempt', { 'root.a.disable_preemption': true }, {}, 1000, 0],
  ['all are exempt', { 'root.disable_preemption': true }, {}, 1000, 0],
  [
    'the other opts back in',
    { 'root.disable_preemption': true, 'root.a.disable_preemption': false },
    {},
    1000,
    50,
  ],
  ['it is only observed', {}, { observe_only: true }, 1000, 0],
])('what a starved queue gets when %s', (_, queues, preemption, wanted, gotten) => {
  const { rig } = taken(queues, { ...AT_ONCE, ...preemption });
  const starved = rig.submit('b', [row('*', wanted)]);
  rig.pass(100_000);
  expect([gbOf(starved), rig.preempted.length]).toEqual([gotten, gotten]);
});

test('what an idle queue leaves is shared in proportion to the guarantees', () => {
  const queues = {
    'root.queues': 'a,b,c',
    'root.a.capacity': 10,
    'root.b.capacity': 30,
    'root.c.capacity': 60,
  };
  const { rig, hog } = taken(queues, AT_ONCE);
  const starved = rig.submit('b', [row('*', 1000)]);
  // Above the guarantee, a user's limit grows by one container at a time.
  rig.pass(1_000_000);
  expect([gbOf(hog), gbOf(starved)]).toEqual([25, 75]);
});

test('a sibling gives way under a parent that is at its maximum, although nodes are free', () => {
  const queues = {
    'root.a.queues': 'x,y',
    'root.a.maximum-capacity': 50,
    'root.a.x.capacity': 40,
    'root.a.y.capacity': 60,
  };
  const { rig, hog } = taken(queues, AT_ONCE, 'x');
  const starved = rig.submit('y', [row('*', 1000)]);
  rig.pass(100_000);
  expect([gbOf(hog), gbOf(starved), rig.preempted.length]).toEqual([20, 30, 30]);
});

test('the newest application loses first, then the least urgent and newest containers, and masters last', () => {
  const rig = new ClockedRig(configOf({ 'root.a.capacity': 1, 'root.b.capacity': 99 }, AT_ONCE), {
    nodes: 1,
    nodeGb: 7,
  });
  const [older, newer] = [rig.submit('a'), rig.submit('a')];
  const names = new Map();
  const start = (claimant, name, priority) => {
    rig.scheduler.request(claimant, [row('*', 1, { priority })]);
    const [grant] = rig.allocate();
    claimant.masterGrant ??= grant;
    names.set(grant, name);
  };
  start(older, 'older master', 0);
  start(newer, 'newer master', 0);
  start(newer, 'first map', 20);
  start(newer, 'second map', 20);
  start(newer, 'reduce', 10);
  start(older, 'older task', 30);
  rig.submit('b', [row('*', 6)]);
  rig.pass(20_000);
  expect(rig.preempted.map((grant) => names.get(grant))).toEqual([
    'second map',
    'first map',
    'reduce',
    'older task',
    'newer master',
  ]);
});

test('for a large container, only one node is cleared', () => {
  const { rig } = taken();
  const starved = rig.submit('b', [row('*', 1, { gb: 8 })]);
  rig.pass(100_000);
  expect([gbOf(starved), rig.preempted.length]).toEqual([8, 8]);
});

test('a guarantee is honoured even when the excess over the ideal share is too scattered for it', () => {
  const rig = new ClockedRig(configOf({}));
  const hog = rig.submit('a', [row('*', 90)]);
  rig.allocate();
  // Each node has 1 GB free. The ideal share of `a` is 84 GB, and two nodes can't be cleared with 6 GB.
  const starved = rig.submit('b', [row('*', 2, { gb: 8 })]);
  rig.pass(100_000);
  expect([gbOf(hog), gbOf(starved)]).toEqual([76, 16]);
});

test('one large victim makes room for several small containers', () => {
  const rig = new ClockedRig(configOf({}, AT_ONCE));
  rig.submit('a', [row('*', 1000, { gb: 5 })]);
  rig.allocate();
  const starved = rig.submit('b', [row('*', 9)]);
  rig.pass(100_000);
  expect([gbOf(starved), rig.preempted.length]).toEqual([9, 2]);
});

test('victims are on nodes that the starved application can use', () => {
  const { rig } = taken({}, AT_ONCE);
  const strict = { relaxLocality: false };
  rig.submit('b', [
    row('h3', 2),
    row('*', 2, strict),
    row('h99', 5, { requestId: 1 }),
    row('*', 5, { ...strict, requestId: 1 }),
  ]);
  rig.pass(100_000);
  expect(rig.preempted.map(({ node }) => node.host)).toEqual(['h3', 'h3']);
});

test.each([
  ['other containers end', ({ rig, grants }) => grants.slice(0, 2).map((grant) => rig.release(grant))],
  ['the ask is withdrawn', ({ rig }, starved) => rig.scheduler.withdrawAsks(starved)],
  ['preemption is turned off', ({ rig }) => rig.reconfigure(HALVES)],
])('a warning is lifted when %s, and no timer is left', (_, change) => {
  const story = taken({}, AT_ONCE);
  const { rig } = story;
  const starved = rig.submit('b', [row('*', 2)]);
  rig.pass(10_000);
  expect(rig.warned).toHaveLength(2);
  change(story, starved);
  rig.pass(3000);
  expect([rig.warned, rig.preempted, rig.clock.runNextEvent()]).toEqual([[], [], false]);
});

test('a bad setting is refused by name', () => {
  expect(() => taken({}, { natural_termination_factor: 2 })).toThrow(
    `${PREEMPTION}natural_termination_factor is "2"`,
  );
});

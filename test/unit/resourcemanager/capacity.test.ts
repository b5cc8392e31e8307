// Expected values are worked out by hand from the rules of Hadoop's CapacityScheduler, on 100 GB.
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CapacityPolicy } from '../../../services/resourcemanager/capacity/policy.ts';
import { Configuration } from '../../../shared/config/configuration.ts';
import { parseSiteXml } from '../../../shared/config/site-xml.ts';
import { capacityConfig, GB, row, SchedulerRig } from './scheduler-rig.ts';

const AB = { 'root.queues': 'a,b', 'root.a.capacity': 30, 'root.b.capacity': 70 };
const ELASTIC = { ...AB, 'user-limit-factor': -1, 'maximum-am-resource-percent': 1 };

function company() {
  const file = new URL('../../../configs/company/capacity-scheduler.xml', import.meta.url);
  return new Configuration(parseSiteXml(readFileSync(file, 'utf8')));
}

describe('applications that each want the whole cluster', () => {
  const cases = [
    { name: 'settle at their guarantees', keys: ELASTIC, apps: ['a', 'b'], gb: [30, 70] },
    { name: 'borrow an idle queue', keys: ELASTIC, apps: ['a'], gb: [100] },
    {
      name: 'stop at the maximum',
      keys: { ...ELASTIC, 'root.a.maximum-capacity': 45 },
      apps: ['a'],
      gb: [45],
    },
    { name: 'are served first come, first served', keys: ELASTIC, apps: ['a', 'a'], gb: [100, 0] },
    // A user is refused only when already over the limit, hence the one extra container.
    { name: 'keep one user to the guarantee by default', keys: AB, apps: ['a'], gb: [31] },
    {
      name: 'scale that by the factor',
      keys: { ...AB, 'root.a.user-limit-factor': 2 },
      apps: ['a'],
      gb: [61],
    },
    {
      name: 'let a second user borrow',
      keys: { ...AB, 'maximum-am-resource-percent': 1 },
      apps: ['a ann', 'a bob'],
      gb: [31, 31],
    },
    {
      name: 'serve a queue with no guarantee last',
      keys: { ...ELASTIC, 'root.a.capacity': 0, 'root.b.capacity': 100, 'root.b.maximum-capacity': 100 },
      apps: ['a', 'b'],
      gb: [0, 100],
    },
    {
      name: 'split the company as it is written',
      keys: company(),
      apps: ['Dev', 'QA', 'Training', 'Service', 'Sales', 'Ad'],
      gb: [12, 48, 3, 7, 21, 9],
    },
    {
      name: "share a department's maximum by its own percentages",
      keys: company(),
      apps: ['Training', 'Service'],
      gb: [15, 35],
    },
    // Engineering and Marketing divide Support's tenth 60 to 30, and each has one busy child.
    {
      name: 'share idle capacity by guarantee',
      keys: company(),
      apps: ['Dev', 'root.Marketing.Ad'],
      gb: [67, 33],
    },
  ];

  test.each(cases)('$name', ({ keys, apps, gb }) => {
    const rig = new SchedulerRig(keys);
    const claimants = apps.map((app) => {
      const [queue, user] = app.split(' ');
      return rig.submit(queue, [row('*', 100)], { user });
    });
    rig.allocate();
    expect(claimants.map(({ used }) => used.memoryMb / GB)).toEqual(gb);
  });
});

test('a minimum user limit of 25% serves four users, and makes the fifth wait', () => {
  const rig = new SchedulerRig({ 'root.default.minimum-user-limit-percent': 25 });
  const claimants = ['u1', 'u2', 'u3', 'u4', 'u5'].map((user) =>
    rig.submit('default', [row('*', 100)], { user }),
  );
  rig.allocate();
  expect(claimants.map(({ used }) => used.memoryMb / GB)).toEqual([26, 26, 26, 22, 0]);
});

test('what a borrower gives back goes to the queue that is owed it', () => {
  const rig = new SchedulerRig(ELASTIC);
  const borrower = rig.submit('a', [row('*', 200)]);
  const borrowed = rig.allocate();
  const owner = rig.submit('b', [row('*', 200)]);
  for (const grant of borrowed.slice(0, 80)) {
    rig.scheduler.release(grant);
    rig.allocate();
  }
  expect([borrower, owner].map(({ used }) => used.memoryMb / GB)).toEqual([30, 70]);
});

test('a container never takes a queue past its maximum', () => {
  const rig = new SchedulerRig({ ...ELASTIC, 'root.a.maximum-capacity': 30 });
  const claimant = rig.submit('a', [row('*', 9, { gb: 8 })]);
  expect(rig.allocate()).toHaveLength(3);
  expect(rig.limitOn(claimant)).toMatchObject({
    kind: 'queue-maximum',
    limit: { memoryMb: 30 * GB },
  });
});

test("headroom is what is left under the user's limit", () => {
  const rig = new SchedulerRig(AB);
  const claimant = rig.submit('a', [row('*', 12)]);
  rig.allocate();
  expect(rig.scheduler.headroom(claimant).memoryMb).toBe(18 * GB);
});

describe('the limit on ApplicationMasters', () => {
  const cases = [
    { name: "gives one user a tenth of the queue's guarantee", keys: AB, users: 1, masterGb: 1, active: 3 },
    { name: 'gives the queue a tenth of what it could reach', keys: AB, users: 20, masterGb: 1, active: 10 },
    {
      name: 'always lets the first in',
      keys: { ...AB, 'root.a.maximum-am-resource-percent': 0.01 },
      users: 20,
      masterGb: 4,
      active: 1,
    },
  ];

  test.each(cases)('$name', ({ keys, users, masterGb, active }) => {
    const rig = new SchedulerRig(keys);
    const claimants = Array.from({ length: 20 }, (_, index) =>
      rig.submit('a', [], { user: `u${index % users}`, masterGb }),
    );
    rig.allocate();
    expect(claimants.filter((each) => each.active)).toEqual(claimants.slice(0, active));

    rig.scheduler.removeClaimant(claimants[0]);
    rig.allocate();
    expect(claimants.filter((each) => each.active)).toEqual(claimants.slice(1, active + 1));
  });

  test('lets a small cluster with no configuration run several', () => {
    const rig = new SchedulerRig({}, { nodes: 1, nodeGb: 8 });
    for (let count = 0; count < 6; count++) rig.submit('default', [row('*', 1)]);
    expect(rig.allocate()).toHaveLength(4);
  });

  test('rises as nodes join', () => {
    const rig = new SchedulerRig(AB, { nodes: 0 });
    for (let count = 0; count < 6; count++) rig.submit('a', [row('*', 1)]);
    expect(rig.allocate()).toHaveLength(0);
    rig.addNode(100);
    expect(rig.allocate()).toHaveLength(3);
  });
});

test('a queue takes its share of maximum-applications, and none when stopped', () => {
  const rig = new SchedulerRig({ ...AB, 'maximum-applications': 10, 'root.b.state': 'STOPPED' });
  const refusal = (name) => rig.scheduler.policy.refusal(rig.scheduler.queues.named(name)[0], 'ann');
  rig.submit('a');
  rig.submit('a');
  expect(refusal('a')).toBeUndefined();
  rig.submit('a');
  expect(refusal('a')).toBe('Queue root.a already has 3 applications');
  expect(refusal('b')).toBe('Queue root.b is STOPPED');
});

describe('a configuration', () => {
  test.each([
    ['root', 'queues', { 'root.b.capacity': 60 }, 'add up to 90: expected 100'],
    ['root', 'queues', { 'root.queues': 'a,b,a' }, 'named twice'],
    ['root', 'queues', { 'root.queues': 'a.x,b' }, 'dot'],
    ['root', 'queues', { 'root.queues': ',' }, 'names no queue'],
    ['root', 'capacity', { 'root.capacity': 50 }, 'expected 100'],
    ['root.a', 'queues', { 'root.a.queues': 'x' }, 'add up to 0'],
    ['root.a', 'capacity', { 'root.a.capacity': 'lots' }, 'expected a number'],
    ['root.a', 'capacity', { 'root.a.capacity': 130 }, 'at most 100'],
    ['root', 'queues', { 'root.a.capacity': '3w' }, 'mixes weights and percentages'],
    [
      'root.a',
      'maximum-capacity',
      { 'root.a.maximum-capacity': 20 },
      'allows 20% of the cluster, but the queue is guaranteed 30%',
    ],
    ['root.a', 'user-limit-factor', { 'root.a.user-limit-factor': -2 }, 'at least 0'],
    ['root.a', 'maximum-am-resource-percent', { 'root.a.maximum-am-resource-percent': 10 }, 'at most 1'],
    ['root.a', 'state', { 'root.state': 'STOPPED', 'root.a.state': 'RUNNING' }, 'root is STOPPED'],
  ])('is refused for %s, %s, with %j', (queue, key, keys, reason) => {
    const read = () => new CapacityPolicy(capacityConfig({ ...AB, ...keys }));
    expect(read).toThrow(`Queue ${queue}: yarn.scheduler.capacity.${queue}.${key} `);
    expect(read).toThrow(reason);
  });

  test('may split a queue in thirds', () => {
    const thirds = {
      'root.queues': 'a,b,c',
      'root.a.capacity': 33.33,
      'root.b.capacity': 33.33,
      'root.c.capacity': 33.33,
    };
    expect(new SchedulerRig(thirds).scheduler.queues.root.children).toHaveLength(3);
  });

  test('leaves unread only the keys that it does not honour', () => {
    const config = company().with({ 'yarn.scheduler.capacity.root.Typo.capacity': '5' });
    new CapacityPolicy(config);
    expect(config.unreadKeys()).toEqual(['yarn.scheduler.capacity.root.Typo.capacity']);
  });
});

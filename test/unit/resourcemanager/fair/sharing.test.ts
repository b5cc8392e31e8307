import { expect, test } from 'vitest';
import { choosePolicy } from '../../../../services/resourcemanager/policies.ts';
import { Configuration } from '../../../../shared/config/configuration.ts';
import { GB, row } from '../scheduler-rig.ts';
import { fairKeys, fairRig, queue } from './rig.ts';

const DRF = '<defaultQueueSchedulingPolicy>drf</defaultQueueSchedulingPolicy>';
const PLENTY = [row('*', 500)];

const containersOf = (claimants) => claimants.map(({ used }) => used.containers);

test.each([
  ['weights', queue('a', { weight: 3 }) + queue('b'), [75, 25]],
  ['a minimum', queue('a', { minResources: '71680 mb, 0 vcores' }) + queue('b'), [70, 30]],
  ['a minimum below the share', queue('a', { minResources: '10240 mb, 0 vcores' }) + queue('b'), [50, 50]],
  ['a maximum', queue('a', { maxResources: '20%' }) + queue('b'), [20, 80]],
  ['a maximum in cores', queue('a', { maxResources: 'vcores=7' }) + queue('b'), [7, 93]],
  ["a parent's maximum", queue('p', { maxResources: '10%' }, queue('a')) + queue('b'), [10, 90]],
  ['no weight', queue('a', { weight: 0 }) + queue('b'), [0, 100]],
])('two busy queues share 100 containers under %s', (_name, content, expected) => {
  const rig = fairRig(content);
  const claimants = ['a', 'b'].map((name) => rig.submit(name, PLENTY));
  rig.allocate();
  expect(containersOf(claimants)).toEqual(expected);
});

test.each([
  ['fair', [50, 50]],
  ['fifo', [100, 0]],
])('applications in a %s queue', (schedulingPolicy, expected) => {
  const rig = fairRig(queue('a', { schedulingPolicy }));
  const claimants = [rig.submit('a', PLENTY), rig.submit('a', PLENTY, { priority: 9 })];
  rig.allocate();
  expect(containersOf(claimants)).toEqual(expected);
});

test("drf gives the result of its paper's example", () => {
  const rig = fairRig(DRF + queue('a', { maxAMShare: -1 }));
  for (const node of rig.nodes) rig.scheduler.removeNode(node);
  rig.addNode(18, { vcores: 9 });
  const claimants = [
    { gb: 4, vcores: 1 },
    { gb: 1, vcores: 3 },
  ].map((size) => rig.submit('a', [row('*', 9, size)]));
  rig.allocate();
  expect(containersOf(claimants)).toEqual([3, 2]);
});

test('the instantaneous share leaves out idle queues, and the steady share does not', () => {
  const rig = fairRig(queue('a', { weight: 3 }) + queue('b'));
  const { policy, queues, unlabelled } = rig.scheduler;
  const account = queues.named('b')[0].accountIn(unlabelled);
  const sharesGb = () =>
    [policy.standing(account).guarantee, policy.standing(account).steadyShare].map(
      ({ memoryMb }) => memoryMb / GB,
    );
  expect(sharesGb()).toEqual([0, 25]);
  rig.submit('b');
  rig.allocate();
  expect(sharesGb()).toEqual([100, 25]);
  rig.submit('a');
  rig.addNode(20);
  rig.allocate();
  expect(sharesGb()).toEqual([30, 30]);
});

test("a user's limit spans queues, and the earliest application takes a place that comes free", () => {
  const rig = fairRig(`<userMaxAppsDefault>1</userMaxAppsDefault>${queue('a')}${queue('b')}`);
  const [first, second, third] = ['a', 'b', 'a'].map((name) => rig.submit(name));
  const others = rig.submit('a', [], { user: 'bob' });
  rig.allocate();
  expect([first, second, third, others].map(({ active }) => active)).toEqual([true, false, false, true]);
  expect(rig.limitOn(second)).toMatchObject({ kind: 'user-running', limit: 1 });
  rig.scheduler.removeClaimant(first);
  rig.allocate();
  expect([second.active, third.active]).toEqual([true, false]);
});

test("a parent's limit on running applications spans its children", () => {
  const rig = fairRig(queue('p', { maxRunningApps: 1 }, queue('a'), queue('b')));
  const [, second] = ['a', 'b'].map((name) => rig.submit(name));
  rig.allocate();
  expect(rig.limitOn(second).key).toBe('maxRunningApps of queue root.p in fair-scheduler.xml');
});

test('maxAMShare follows the fair share', () => {
  const rig = fairRig(queue('a', { maxAMShare: 0.125 }) + queue('b'));
  const neighbour = rig.submit('b');
  const masters = Array.from({ length: 20 }, () => rig.submit('a', [row('*', 1)]));
  expect(rig.allocate()).toHaveLength(6);
  expect(rig.limitOn(masters[6])).toMatchObject({
    kind: 'queue-masters',
    limit: { memoryMb: 6400 },
  });
  rig.scheduler.removeClaimant(neighbour);
  expect(rig.allocate()).toHaveLength(6);
  rig.scheduler.move(masters[0], rig.scheduler.queues.named('b')[0]);
  expect(rig.limitOn(masters[19]).used.memoryMb).toBe(11 * GB);
});

test.each([
  ['no thresholds', {}, 0],
  ['thresholds', { 'locality.threshold.node': '0.5', 'locality.threshold.rack': '0.25' }, 750],
  [
    'delays',
    {
      'continuous-scheduling-enabled': 'true',
      'locality-delay-node-ms': '2000',
      'locality-delay-rack-ms': '4000',
    },
    6000,
  ],
])('with %s, an ask for a host that is not there waits so long', (_name, keys, waitMs) => {
  const prefixed = Object.entries(keys).map(([key, value]) => [`yarn.scheduler.fair.${key}`, value]);
  const rig = fairRig(queue('a'), Object.fromEntries(prefixed));
  rig.submit('a', [row('far', 1), row('/far', 1), row('*', 1)]);
  const atOnce = rig.hostsAt(0);
  expect(atOnce.length > 0 ? 0 : rig.retryAtMs).toBe(waitMs);
  expect([...atOnce, ...rig.hostsAt(waitMs)]).toHaveLength(1);
});

test('a large container of an application below its share reserves one node in twenty', () => {
  const rig = fairRig(queue('a') + queue('b'));
  rig.submit('a', [row('*', 95)]);
  rig.allocate();
  const large = rig.submit('b', [row('*', 5, { gb: 4 })]);
  rig.allocate();
  expect(rig.scheduler.reservations.heldBy(large)).toHaveLength(1);
});

test('after a refresh, a queue that left the file lasts as long as its applications', () => {
  const rig = fairRig(queue('busy', { maxResources: '10%' }) + queue('idle'));
  const claimant = rig.submit('busy', PLENTY);
  rig.allocate();
  rig.scheduler.reconfigure(choosePolicy(new Configuration(fairKeys(queue('new')))));
  rig.allocate();
  expect(rig.scheduler.queues.root.children.map(({ name }) => name)).toEqual(['new', 'busy']);
  expect(claimant.used.containers).toBe(100);
});

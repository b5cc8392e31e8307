import { expect, test } from 'vitest';
import { ask, withResourceManager } from '../wire-rig.ts';
import { fairKeys, queue } from './rig.ts';

const ON = {
  'yarn.nm.liveness-monitor.expiry-interval-ms': '10m',
  'yarn.scheduler.fair.preemption': 'true',
  'yarn.scheduler.fair.waitTimeBeforeKill': '2000',
};
const FAIR_SHARE = { fairSharePreemptionTimeout: 5 };
const MINIMUM = { minResources: '6144 mb, 0 vcores', minSharePreemptionTimeout: 5 };

/** On a node of 8 GB, `hog` takes all before `late` asks. Resolves to the containers that `late` gets, by time. */
async function contest(rig, { hogWants = 8, lateWants = 8 } = {}) {
  await rig.node('nm1', { capability: { memoryMb: 8192, vcores: 8 } });
  const hog = await rig.unmanaged({ queue: 'hog' });
  await hog.allocate({ asks: [ask(hogWants)] });
  const late = await rig.unmanaged({ queue: 'late' });
  let granted = (await late.allocate({ asks: [ask(lateWants)] })).allocatedContainers.length;
  const grantedAfter = async (delayMs) => {
    await rig.sleep(delayMs);
    granted += (await late.allocate()).allocatedContainers.length;
    return granted;
  };
  return { hog, grantedAfter };
}

test.each([
  ['half its fair share', FAIR_SHARE, {}, {}, 2],
  ['all its fair share', { ...FAIR_SHARE, fairSharePreemptionThreshold: 1 }, {}, {}, 4],
  ['its minimum', MINIMUM, {}, {}, 6],
  ['its minimum, when it starves both ways', { ...MINIMUM, ...FAIR_SHARE }, {}, {}, 6],
  ['nothing without a timeout', { minResources: MINIMUM.minResources }, {}, {}, 0],
  ['nothing from a protected queue', MINIMUM, { allowPreemptionFrom: false }, {}, 0],
  ["nothing of another's minimum", MINIMUM, { minResources: '7168 mb, 0 vcores' }, {}, 1],
  ['nothing while preemption is off', MINIMUM, {}, { 'yarn.scheduler.fair.preemption': 'false' }, 0],
  [
    'nothing below the utilization',
    MINIMUM,
    {},
    { 'yarn.scheduler.fair.preemption.cluster-utilization-threshold': '1' },
    0,
  ],
])('a starved queue takes %s', (_name, late, hog, keys, expected) =>
  withResourceManager(fairKeys(queue('hog', hog) + queue('late', late), { ...ON, ...keys }), async (rig) => {
    const { grantedAfter } = await contest(rig);
    expect(await grantedAfter(6500)).toBe(0);
    expect(await grantedAfter(1500)).toBe(expected);
    expect(await grantedAfter(60_000)).toBe(expected);
  }),
);

test('it takes no more than it asks for, and warns first', () =>
  withResourceManager(fairKeys(queue('late', MINIMUM), ON), async (rig) => {
    const { hog, grantedAfter } = await contest(rig, { lateWants: 3 });
    await rig.sleep(6000);
    expect((await hog.allocate()).preemption.strictContract.containers).toHaveLength(3);
    expect(await grantedAfter(60_000)).toBe(3);
    expect((await hog.allocate()).completedContainers.map(({ exitStatus }) => exitStatus)).toEqual([
      -102, -102, -102,
    ]);
  }));

test.each([
  ['true', 2],
  ['false', 1],
])('with am.preemption %s, the master in the way is on attempt %i', (value, attemptId) => {
  const late = { minResources: '4096 mb, 0 vcores', minSharePreemptionTimeout: 1, maxAMShare: -1 };
  const keys = { ...ON, 'yarn.scheduler.fair.am.preemption.root.hog': value };
  return withResourceManager(
    fairKeys(queue('hog', { maxAMShare: -1 }) + queue('late', late), keys),
    async (rig) => {
      const node = await rig.node('nm1');
      const hog = await rig.submit({ queue: 'hog', resource: { memoryMb: 4096, vcores: 1 } });
      await (await rig.launched(node)).register();
      await rig.submit({ queue: 'late' });
      await rig.sleep(5000);
      expect((await rig.report(hog)).currentAttemptId.attemptId).toBe(attemptId);
    },
  );
});

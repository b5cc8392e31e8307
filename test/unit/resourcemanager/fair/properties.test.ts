import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { divide } from '../../../../services/resourcemanager/fair/division.ts';
import { GB, row } from '../scheduler-rig.ts';
import { fairRig, queue } from './rig.ts';

const RUNS = { seed: 4, numRuns: 100 };
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

const sharer = fc
  .record({ weight: fc.constantFrom(0.25, 1, 3, 10), minimum: fc.nat(3000), span: fc.nat(20_000) })
  .map(({ weight, minimum, span }) => ({ weight, minimum, maximum: minimum + span }));

test('a division stays within bounds, uses what it can, and could not be made fairer', async () => {
  const property = fc.property(fc.nat(50_000), fc.array(sharer, { maxLength: 8 }), (total, sharers) => {
    const results = divide(total, sharers).map((share, index) => ({ share, ...sharers[index] }));
    const sumOf = (field) => sum(results.map((result) => result[field]));
    const usable = Math.max(Math.min(total, sumOf('maximum')), sumOf('minimum'));
    expect(sumOf('share') - usable).toBeGreaterThanOrEqual(0);
    expect(sumOf('share') - usable).toBeLessThanOrEqual(sharers.length);
    expect(results.filter(({ share, minimum, maximum }) => share < minimum || share > maximum)).toEqual([]);
    const couldGive = results.filter(({ share, minimum }) => share > minimum);
    const couldTake = results.filter(({ share, maximum }) => share < maximum);
    expect(Math.max(...couldGive.map(({ share, weight }) => share / weight))).toBeLessThan(
      Math.min(...couldTake.map(({ share, weight }) => (share + 1) / weight)),
    );
  });
  await fc.assert(property, RUNS);
});

const limits = fc.record({
  weight: fc.nat(3),
  maximumGb: fc.integer({ min: 1, max: 120 }),
  running: fc.integer({ min: 1, max: 5 }),
});
const event = fc.record({
  kind: fc.constantFrom('submit', 'submit', 'kill'),
  queue: fc.constantFrom('p.a', 'p.b', 'p.new', 'c', 'default'),
  user: fc.constantFrom('ann', 'bob'),
  count: fc.nat(40),
  gb: fc.integer({ min: 1, max: 4 }),
});

test('no queue or user passes a limit, and nothing leaks after kills', async () => {
  const story = fc.tuple(
    fc.record({ p: limits, a: limits, b: limits, c: limits }),
    fc.array(event, { maxLength: 30, size: 'max' }),
  );
  const property = fc.property(story, ([byName, events]) => {
    const declare = (name, ...children) => {
      const { weight, maximumGb, running } = byName[name];
      return queue(
        name,
        { weight, maxResources: `${maximumGb * GB} mb, 999 vcores`, maxRunningApps: running },
        ...children,
      );
    };
    const rig = fairRig(
      `<userMaxAppsDefault>4</userMaxAppsDefault>${declare('p', declare('a'), declare('b'))}${declare('c')}`,
    );
    const { scheduler } = rig;
    const live = [];
    const kill = (claimant) => {
      for (const grant of claimant.home.grants) scheduler.release(grant);
      scheduler.removeClaimant(claimant);
    };
    for (const { kind, queue, user, count, gb } of events) {
      if (kind === 'kill') {
        live.splice(count % Math.max(live.length, 1), 1).forEach(kill);
      } else {
        const { leaf } = scheduler.policy.route({ user, groups: [], queue }, scheduler.queues);
        live.push(rig.submit(leaf.path, [row('*', count, { gb })], { user, masterGb: gb }));
      }
      rig.allocate();
      const active = live.filter(({ active }) => active);
      expect(active.filter((claimant) => claimant.user === user).length).toBeLessThanOrEqual(4);
      for (const [name, { maximumGb, running }] of Object.entries(byName)) {
        const inside = active.filter(({ queue }) => queue.path.split('.').includes(name));
        expect(inside.length).toBeLessThanOrEqual(running);
        expect(sum(inside.map(({ used }) => used.memoryMb))).toBeLessThanOrEqual(maximumGb * GB);
      }
    }
    live.forEach(kill);
    const accounts = scheduler.queues.root.subtree().map((each) => each.accountIn(scheduler.unlabelled));
    expect(
      accounts.filter(({ used, runningMasters }) => used.containers || runningMasters.containers),
    ).toEqual([]);
    expect(scheduler.queues.root.activeByUser.size).toBe(0);
  });
  await fc.assert(property, { ...RUNS, numRuns: 30 });
});

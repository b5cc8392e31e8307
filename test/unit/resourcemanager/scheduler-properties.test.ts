import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Ranking } from '../../../services/resourcemanager/scheduler/ranking.ts';
import { ClockedRig } from './clocked-rig.ts';
import { between, LABEL, LEAVES, POLICIES, shapes, shareOf } from './queue-shapes.ts';
import { Auditor } from './scheduler-auditor.ts';
import { row } from './scheduler-rig.ts';

const WEIGHTS = {
  submit: 4,
  ask: 10,
  release: 5,
  kill: 1,
  move: 1,
  blacklist: 1,
  adopt: 1,
  addNode: 2,
  loseNode: 1,
  relabel: 1,
  drain: 1,
  reconfigure: 1,
  wait: 2,
};

const stories = fc.array(
  fc.record({
    kind: fc.constantFrom(...Object.entries(WEIGHTS).flatMap(([kind, weight]) => Array(weight).fill(kind))),
    at: fc.nat(1000),
    other: fc.nat(1000),
    count: between(0, 12),
    gb: between(1, 4),
    vcores: between(1, 3),
    strict: fc.constantFrom(false, false, true),
    label: fc.constantFrom('', '', LABEL),
    shape: shapes,
  }),
  { minLength: 40, maxLength: 70 },
);

describe.each(POLICIES)('$name', (policy) => {
  test('no grant breaks a limit, no room is wasted, and nothing leaks', async () => {
    const property = fc.property(shapes, fc.boolean(), stories, (shape, preempts, story) => {
      const auditor = new Auditor(policy, shape, preempts);
      for (const step of story) auditor.play(step);
      for (const claimant of auditor.applications.keys()) auditor.kill(claimant);
      auditor.rig.pass(4000);
      auditor.checkBooks();
      const { scheduler, clock, preemptor } = auditor.rig;
      for (const queue of scheduler.queues.root.subtree()) {
        expect([queue.applications, queue.activeApplications, queue.inactive.size]).toEqual([0, 0, 0]);
        for (const partition of scheduler.partitions.values()) {
          const { masters, users, askingUsers, isAsking } = queue.accountIn(partition);
          expect([masters.containers, users.size, askingUsers, isAsking]).toEqual([0, 0, 0, false]);
        }
      }
      expect([preemptor.hasWarnings, clock.runNextEvent()]).toEqual([false, false]);
    });
    await fc.assert(property, { seed: 1, numRuns: 25 });
  });

  const busy = fc.record({
    shape: shapes,
    nodes: between(2, 8),
    first: between(0, 2),
    gbs: fc.array(fc.constantFrom(1, 2, 4), { minLength: 3, maxLength: 3 }),
  });

  /** One leaf takes all that it may, and then the others ask too. Nothing ends by itself. */
  function contest({ shape, nodes, first, gbs }) {
    const rig = new ClockedRig(policy.configure(shape, true), { nodes, nodeGb: 8 });
    const claimants = LEAVES.map((leaf) => rig.submit(leaf));
    const ask = (at) =>
      rig.scheduler.request(claimants[at], [row('*', 1000, { gb: gbs[at], vcores: gbs[at] })]);
    ask(first);
    rig.allocate();
    for (const at of LEAVES.keys()) ask(at);
    rig.pass(600_000);
    return { rig, claimants };
  }

  test('a starved queue gets its guarantee back, and then the killing stops', async () => {
    const property = fc.property(busy, (terms) => {
      const { rig, claimants } = contest(terms);
      LEAVES.forEach((leaf, at) => {
        const guaranteeGb = shareOf(terms.shape, leaf, 'percent') * terms.nodes * 8;
        // Containers are whole: its own next one may not fit, and each rival may keep a part of one.
        const slackGb = terms.gbs.reduce((sum, gb) => sum + gb);
        expect(claimants[at].used.memoryMb / 1024).toBeGreaterThan(guaranteeGb - slackGb);
      });
      const killed = rig.preempted.length;
      rig.pass(60_000);
      expect([rig.preempted.length, rig.warned]).toEqual([killed, []]);
    });
    await fc.assert(property, { seed: 2, numRuns: 20 });
  });
});

test('a ranking agrees with sorting', async () => {
  const changes = fc.array(fc.tuple(between(0, 30), fc.option(between(0, 50))), {
    minLength: 50,
    maxLength: 150,
  });
  const property = fc.property(changes, (story) => {
    const ranks = new Map();
    const ranking = new Ranking((a, b) => ranks.get(a) < ranks.get(b));
    const isOdd = (item) => item % 2 === 1;
    for (const [item, rank] of story) {
      if (rank === null) {
        ranking.remove(item);
        ranks.delete(item);
      } else {
        ranks.set(item, rank);
        ranking.place(item);
      }
      const [best] = [...ranks]
        .filter(([each]) => isOdd(each))
        .map(([, each]) => each)
        .sort((a, b) => a - b);
      expect([ranking.size, ranks.get(ranking.first(isOdd, () => false))]).toEqual([ranks.size, best]);
    }
  });
  await fc.assert(property, { seed: 3, numRuns: 50 });
});

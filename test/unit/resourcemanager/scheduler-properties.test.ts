import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Ranking } from '../../../services/resourcemanager/scheduler/ranking.ts';
import { GB, row, SchedulerRig } from './scheduler-rig.ts';

const index = fc.nat(1000);
const between = (min, max) => fc.integer({ min, max });
const pick = (items, at) => items[at % items.length];
const sumGb = (grants) => grants.reduce((sum, { size }) => sum + size.memoryMb / GB, 0);

const LEAVES = ['root.a.x', 'root.a.y', 'root.b'];
const shapes = fc.record({
  a: between(1, 99),
  x: between(1, 99),
  slack: fc.array(between(0, 100), { minLength: 4, maxLength: 4 }),
});

/** Each queue's keys, and its maximum as a fraction of the cluster. No user or AM limit binds. */
function treeOf({ a, x, slack }) {
  const keys = {
    'root.queues': 'a,b',
    'root.a.queues': 'x,y',
    'user-limit-factor': 1e6,
    'maximum-am-resource-percent': 1,
  };
  const maxima = { root: 1 };
  Object.entries({ 'root.a': a, 'root.b': 100 - a, 'root.a.x': x, 'root.a.y': 100 - x }).forEach(
    ([path, capacity], at) => {
      const maximum = Math.min(100, capacity + slack[at]);
      Object.assign(keys, { [`${path}.capacity`]: capacity, [`${path}.maximum-capacity`]: maximum });
      maxima[path] = (maxima[path.slice(0, path.lastIndexOf('.'))] * maximum) / 100;
    },
  );
  return { keys, maxima };
}

const steps = fc.array(
  fc.oneof(
    { weight: 2, arbitrary: fc.record({ kind: fc.constant('submit'), at: index, user: between(1, 3) }) },
    {
      weight: 4,
      arbitrary: fc.record({
        kind: fc.constant('ask'),
        at: index,
        count: between(0, 9),
        gb: between(1, 4),
        host: between(0, 8),
        strict: fc.boolean(),
      }),
    },
    {
      weight: 4,
      arbitrary: fc.record({
        kind: fc.constantFrom('release', 'release', 'kill', 'addNode', 'loseNode'),
        at: index,
      }),
    },
  ),
  { minLength: 30, maxLength: 80 },
);

/** Keeps its own books, from nothing but the asks that went in and the grants that came out. */
class Auditor {
  grants = [];
  wants = new Map();
  readonly rig;

  constructor(readonly tree) {
    this.rig = new SchedulerRig(tree.keys, { nodes: 4, nodeGb: 8 });
  }

  step({ kind, at, user, count, gb, host, strict }) {
    const { rig } = this;
    const claimant = pick([...this.wants.keys()], at);
    const node = pick(rig.nodes, at);
    if (kind === 'submit')
      this.wants.set(rig.submit(pick(LEAVES, at), [], { user: `u${user}` }), { count: 0 });
    if (kind === 'addNode') rig.addNode(1 + (at % 12));
    if (kind === 'release') this.release((grant) => grant === pick(this.grants, at));
    if (kind === 'kill' && claimant) this.kill(claimant);
    if (kind === 'loseNode' && node) {
      this.release((grant) => grant.node === node);
      rig.scheduler.removeNode(...rig.nodes.splice(rig.nodes.indexOf(node), 1));
    }
    if (kind === 'ask' && claimant) {
      rig.scheduler.withdrawAsks(claimant);
      rig.scheduler.request(claimant, [
        row(`h${host}`, count),
        row('*', count, { gb, relaxLocality: !strict }),
      ]);
      this.wants.set(claimant, { count, gb, onlyHost: strict ? `h${host}` : undefined });
    }
    this.settle();
  }

  release(isChosen) {
    const chosen = this.grants.filter(isChosen);
    for (const grant of chosen) this.rig.scheduler.release(grant);
    this.grants = this.grants.filter((grant) => !chosen.includes(grant));
  }

  kill(claimant) {
    this.release((grant) => grant.claim.claimant === claimant);
    this.rig.scheduler.removeClaimant(claimant);
    this.wants.delete(claimant);
  }

  settle() {
    for (const grant of this.rig.allocate()) {
      expect(this.couldHave(grant.claim.claimant, grant.node), 'a grant breaks a limit').toBe(true);
      this.wants.get(grant.claim.claimant).count--;
      this.grants.push(grant);
    }
    if (!Number.isFinite(this.rig.retryAtMs)) return;
    this.rig.nowMs = this.rig.retryAtMs;
    this.settle();
  }

  get reservations() {
    return this.rig.nodes.flatMap((node) => this.rig.scheduler.reservations.on(node) ?? []);
  }

  usedGb(path, reservations = []) {
    const held = [...this.grants, ...reservations.map(({ ask, size }) => ({ claim: ask.claim, size }))];
    return sumGb(held.filter(({ claim }) => claim.claimant.queue.path.startsWith(path)));
  }

  couldHave(claimant, node, reservations = []) {
    const { count, gb, onlyHost = node.host } = this.wants.get(claimant);
    const clusterMb = this.rig.nodes.reduce((sum, { capability }) => sum + capability.memoryMb, 0);
    const fitsNode =
      sumGb(this.grants.filter((grant) => grant.node === node)) + gb <= node.capability.memoryMb / GB;
    const fitsQueues = Object.entries<number>(this.tree.maxima)
      .filter(([path]) => claimant.queue.path.startsWith(path))
      .every(([path, share]) => (this.usedGb(path, reservations) + gb) * GB <= Math.round(share * clusterMb));
    return count > 0 && onlyHost === node.host && this.rig.nodes.includes(node) && fitsNode && fitsQueues;
  }

  /** Active applications that were left waiting although an unreserved node and their queues have room. */
  neglected() {
    const open = this.rig.nodes.filter(({ reserved }) => !reserved);
    return [...this.wants.keys()].filter(
      (claimant) => claimant.active && open.some((node) => this.couldHave(claimant, node, this.reservations)),
    );
  }
}

test('no grant breaks a limit, no room is wasted, and nothing leaks', () => {
  const property = fc.property(shapes, steps, (shape, story) => {
    const auditor = new Auditor(treeOf(shape));
    const { queues, unlabelled } = auditor.rig.scheduler;
    const accounts = queues.root.subtree().map((queue) => queue.accountIn(unlabelled));
    for (const step of story) {
      auditor.step(step);
      expect(auditor.neglected().length).toBe(0);
      expect(accounts.map(({ used }) => used.memoryMb / GB)).toEqual(
        accounts.map(({ queue }) => auditor.usedGb(queue.path, auditor.reservations)),
      );
    }
    for (const claimant of auditor.wants.keys()) auditor.kill(claimant);
    for (const account of accounts) {
      expect(account).toMatchObject({
        queue: { applications: 0, activeApplications: 0 },
        masters: { memoryMb: 0 },
        askingUsers: 0,
        usedByAskingUsers: { memoryMb: 0 },
        isAsking: false,
      });
      expect([account.users.size, account.queue.inactive.size, account.used.containers]).toEqual([0, 0, 0]);
    }
    expect(auditor.rig.nodes.filter(({ used, reserved }) => used.memoryMb !== 0 || reserved)).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

test('busy queues each get their guarantee, to within a container for each level', () => {
  const property = fc.property(shapes, between(5, 30), (shape, nodes) => {
    const rig = new SchedulerRig(treeOf(shape).keys, { nodes, nodeGb: 8 });
    const claimants = LEAVES.map((leaf) => rig.submit(leaf, [row('*', 1000)]));
    rig.allocate();
    const { a, x } = shape;
    [(a * x) / 100, (a * (100 - x)) / 100, 100 - a].forEach((percent, at) => {
      expect(claimants[at].used.containers).toBeGreaterThan((nodes * 8 * percent) / 100 - 2);
    });
  });
  fc.assert(property, { seed: 2, numRuns: 100 });
});

test('a ranking agrees with sorting', () => {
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
  fc.assert(property, { seed: 3, numRuns: 50 });
});

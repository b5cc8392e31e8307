import assert from 'node:assert/strict';
import { ClockedRig } from './clocked-rig.ts';
import { isWithin, LABEL, LEAVES } from './queue-shapes.ts';
import { GB, row } from './scheduler-rig.ts';

const pick = ([...items], at) => items[at % items.length];
const sum = (amounts, kind) => amounts.reduce((total, amount) => total + amount[kind], 0);
const sizes = (containers) => containers.map(({ size }) => size);

/** Plays a story, and keeps its own books from nothing but what went in and the grants that came out. */
export class Auditor {
  /** By claimant: its leaf, its blacklist and its one ask. */
  readonly applications = new Map();
  readonly rig;

  constructor(
    readonly policy,
    public shape,
    readonly preempts,
  ) {
    this.rig = new ClockedRig(policy.configure(shape, preempts), { nodes: 4, nodeGb: 8 });
    this.rig.scheduler.partition(LABEL).lendsRoom = true;
    this.rig.onGrant = (grant) => this.#checkGrant(grant);
  }

  play(step) {
    const claimant = pick(this.applications.keys(), step.at);
    const node = pick(this.rig.nodes, step.other);
    if (step.kind in this.#clusterSteps) this.#clusterSteps[step.kind](step);
    else if (step.kind in this.#nodeSteps) node && this.#nodeSteps[step.kind](node, step);
    else if (claimant)
      this.#applicationSteps[step.kind](claimant, this.applications.get(claimant), step, node);
    // Long enough for every wait for a closer node.
    this.rig.pass(step.kind === 'wait' ? 20_500 : 1001);
    this.checkBooks();
    this.#checkNobodyIsNeglected();
  }

  kill(claimant) {
    this.#release((grant) => grant.claim.claimant === claimant);
    this.rig.scheduler.removeClaimant(claimant);
    this.applications.delete(claimant);
  }

  checkBooks() {
    const { scheduler, nodes, running } = this.rig;
    for (const node of nodes) {
      assert.equal(node.used.memoryMb, sum(sizes(this.#on(node)), 'memoryMb'));
      assert.equal(node.reserved, scheduler.reservations.on(node) !== undefined);
    }
    for (const [label, partition] of scheduler.partitions) {
      assert.equal(partition.total.memoryMb, this.#total(label, 'memoryMb'));
      for (const queue of scheduler.queues.root.subtree()) {
        const { used, reserved } = queue.accountIn(partition);
        const saved = this.#below(queue.path, label, this.#reservations);
        const all = [...this.#below(queue.path, label, running), ...saved];
        assert.deepEqual(
          [used.memoryMb, used.vcores, reserved.containers],
          [sum(all, 'memoryMb'), sum(all, 'vcores'), saved.length],
        );
      }
    }
    for (const [claimant, { count }] of this.applications) {
      assert.equal(
        sum(
          [...claimant.claims.values()].flatMap(({ asks }) => asks.inOrder),
          'count',
        ),
        count,
      );
      assert.ok(scheduler.reservations.heldBy(claimant).length <= count);
    }
  }

  readonly #clusterSteps = {
    submit: ({ at, other }) => {
      const leaf = pick(LEAVES, at);
      const claimant = this.rig.submit(leaf, [], { user: `u${other % 3}` });
      this.applications.set(claimant, { leaf, count: 0, blacklist: new Set() });
    },
    addNode: ({ at, label }) => this.rig.addNode(1 + (at % 12), { label }),
    release: ({ at }) => {
      const chosen = pick(this.rig.running, at);
      this.#release((grant) => grant === chosen);
    },
    reconfigure: ({ shape }) => {
      this.shape = shape;
      this.rig.reconfigure(this.policy.configure(shape, this.preempts));
    },
    wait: () => {},
  };

  readonly #nodeSteps = {
    loseNode: (node) => {
      this.#release((grant) => grant.node === node);
      this.rig.scheduler.removeNode(...this.rig.nodes.splice(this.rig.nodes.indexOf(node), 1));
    },
    relabel: (node, { label }) => this.rig.scheduler.updateNode(node, { label }, this.#on(node)),
    drain: (node) => this.rig.scheduler.updateNode(node, { draining: !node.draining }, this.#on(node)),
  };

  readonly #applicationSteps = {
    ask: (claimant, application, { count, gb, vcores, other, strict, label }) => {
      const host = `h${other % 8}`;
      const total = row('*', count, { gb, vcores, label, relaxLocality: !strict });
      this.rig.scheduler.request(claimant, [row(application.host ?? host, 0), row(host, count), total]);
      Object.assign(application, { count, size: total.size, host, strict, label });
    },
    kill: (claimant) => this.kill(claimant),
    move: (claimant, application, { other }) => {
      application.leaf = pick(LEAVES, other);
      this.rig.scheduler.move(claimant, ...this.rig.scheduler.queues.named(application.leaf));
    },
    blacklist: (claimant, { blacklist }, { other }) => {
      const place = pick(['h1', 'h2', 'h3', '/r1'], other);
      const wasListed = blacklist.delete(place);
      if (!wasListed) blacklist.add(place);
      this.rig.scheduler.updateBlacklist(claimant, wasListed ? [] : [place], wasListed ? [place] : []);
    },
    adopt: (claimant, _application, { gb }, node) => {
      const size = { memoryMb: gb * GB, vcores: 1 };
      if (node && this.#fitsNode(node, size))
        this.rig.running.add(this.rig.scheduler.adopt(claimant, { node, size, priority: 0, requestId: 0 }));
    },
  };

  #checkGrant({ claim, node, size }) {
    const application = this.applications.get(claim.claimant);
    assert.deepEqual(size, application.size);
    assert.ok(this.#couldGo(application, node), 'a container is on a node that is unfit for it');
    const isBorrowed = application.label === '' && node.label === LABEL;
    assert.ok(isBorrowed || application.label === node.label, 'a container has the wrong label');
    assert.ok(isBorrowed || this.#crowded(application).length === 0, 'a queue passes its maximum');
    application.count--;
  }

  /** Nobody waits while an unreserved node and the queues have room, unless it is saved up for another. */
  #checkNobodyIsNeglected() {
    const waiting = [...this.applications].filter(([{ active }, { count }]) => active && count > 0);
    const crowded = (application) => this.#crowded(application, this.#reservations, -1);
    for (const [, application] of waiting) {
      const { leaf, label } = application;
      const rivals = waiting.filter(([, other]) => this.policy.savesUp && other.label === label);
      const closed = [application, ...rivals.map(([, other]) => other)].flatMap(crowded);
      if (closed.some((path) => isWithin(leaf, path))) continue;
      const open = this.rig.nodes.filter((node) => node.label === label && !node.reserved);
      assert.ok(!open.some((node) => this.#couldGo(application, node)), 'room is wasted');
    }
  }

  #couldGo({ count, size, host, strict, blacklist }, node) {
    const isListed = blacklist.has(node.host) || blacklist.has(node.rack);
    const isAllowed = this.rig.nodes.includes(node) && !node.draining && !isListed;
    return count > 0 && isAllowed && (!strict || node.host === host) && this.#fitsNode(node, size);
  }

  #fitsNode(node, size) {
    const kinds = this.policy.countsCores ? ['memoryMb', 'vcores'] : ['memoryMb'];
    return kinds.every((kind) => sum([size, ...sizes(this.#on(node))], kind) <= node.capability[kind]);
  }

  /** The queues whose maximum one more container would pass. `rounding` is the benefit of the doubt. */
  #crowded({ leaf, label, size }, reservations = [], rounding = 1) {
    const kinds = this.policy.limitsCores ? ['memoryMb', 'vcores'] : ['memoryMb'];
    const lineage = ['root', ...this.shape.map(({ path }) => path)].filter((path) => isWithin(leaf, path));
    return lineage.filter((path) => {
      const held = [size, ...this.#below(path, label, [...this.rig.running, ...reservations])];
      const share = this.policy.maximumShare(this.shape, path, label);
      return kinds.some((kind) => sum(held, kind) > share * this.#total(label, kind) + rounding);
    });
  }

  get #reservations() {
    return this.rig.scheduler.reservations.all.map(({ ask, node, size }) => ({
      claim: ask.claim,
      node,
      size,
    }));
  }

  /** The sizes of those containers that count against the queue. */
  #below(path, label, containers) {
    const counts = ({ claim, node }) =>
      node.label === label && isWithin(this.applications.get(claim.claimant).leaf, path);
    return sizes([...containers].filter(counts));
  }

  #total(label, kind) {
    const nodes = this.rig.nodes.filter((node) => node.label === label);
    return sum(
      nodes.flatMap((node) => (node.draining ? sizes(this.#on(node)) : node.capability)),
      kind,
    );
  }

  #on(node) {
    return [...this.rig.running].filter((grant) => grant.node === node);
  }

  #release(isChosen) {
    for (const grant of this.rig.running) if (isChosen(grant)) this.rig.release(grant);
  }
}

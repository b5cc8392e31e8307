import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { noise } from '../../support/noise.ts';
import { until } from '../../support/simulated-cluster.ts';
import { BLOCK_BYTES, withWorld } from './world.ts';

const NODES = 5;

const fault = fc.record({
  kind: fc.constantFrom('none', 'killDataNode', 'dataNodeLosesPower', 'restartNameNode'),
  node: fc.integer({ min: 1, max: NODES }),
  delayMs: fc.nat(15),
});
const write = fc.record({
  size: fc.oneof(fc.integer({ min: 1, max: 600 }), fc.nat(2 * BLOCK_BYTES), fc.constant(BLOCK_BYTES)),
  flush: fc.constantFrom(undefined, 'hflush', 'hsync'),
});
const step = fc.oneof(
  fc.record({ truncateToPercent: fc.nat(100), fault }),
  fc.record({
    writes: fc.array(write, { minLength: 1, maxLength: 4 }),
    newBlock: fc.boolean(),
    end: fc.constantFrom('close', 'die', 'blackout'),
    fault,
    recoveryFault: fault,
  }),
);

/** One file, and the bytes that it must hold. Each step leaves it closed, on a whole cluster. */
class Run {
  content = Buffer.alloc(0);

  constructor(world) {
    this.world = world;
  }

  async take(step) {
    await ('writes' in step ? this.#append(step) : this.#truncate(step));
    await this.#heal();
    await this.world.expectContent('/f', this.content);
  }

  async #truncate({ truncateToPercent, fault }) {
    this.content = this.content.subarray(0, Math.floor((this.content.length * truncateToPercent) / 100));
    await this.world.fs.truncate('/f', this.content.length);
    await this.#strike(fault);
    await this.#insist(() => this.world.fs.isFileClosed('/f'));
  }

  async #append({ writes, newBlock, end, fault, recoveryFault }) {
    const { fs, newClient, blackout, restart, dataNodes } = this.world;
    const { client, die } = newClient();
    const writer = await client.append('/f', { newBlock });
    const promised = { hflush: this.content.length, hsync: this.content.length };
    const writing = (async () => {
      for (const { size, flush } of writes) {
        const bytes = noise(size, `${this.content.length} ${size}`);
        this.content = Buffer.concat([this.content, bytes]);
        await writer.write(bytes);
        if (!flush) continue;
        await writer[flush]();
        promised[flush] = this.content.length;
      }
      if (end !== 'close') return;
      await writer.close();
      promised.hsync = this.content.length;
    })();
    // Only a NameNode that is away, or in safe mode, may fail a writer.
    const outcome = fault.kind === 'restartNameNode' ? writing.catch(() => {}) : writing;
    await Promise.all([outcome, this.#strike(fault)]);
    await die();
    if (end === 'blackout') {
      await blackout();
      await restart(...dataNodes);
    }

    await this.#insist(() => fs.recoverLease('/f').then(() => true));
    await this.#strike(recoveryFault);
    // A blackout may leave the other replicas empty, and then recovery waits for the node that may have more.
    if (end === 'blackout' && recoveryFault.kind === 'killDataNode') await restart(`dn${recoveryFault.node}`);
    await this.#insist(() => fs.isFileClosed('/f'));
    const { sizeBytes } = await fs.stat('/f');
    expect(sizeBytes).toBeGreaterThanOrEqual(
      Math.max(promised.hsync, end === 'blackout' ? 0 : promised.hflush),
    );
    this.content = this.content.subarray(0, sizeBytes);
  }

  async #strike({ kind, node, delayMs }) {
    const { sim, pass, kill, restart } = this.world;
    await pass(delayMs);
    if (kind === 'restartNameNode') await restart('nn1');
    if (kind === 'killDataNode') await kill(`dn${node}`);
    if (kind !== 'dataNodeLosesPower') return;
    await sim.machine(`worker${node}`).losePower();
    await restart(`dn${node}`);
  }

  /** Every block is back at three replicas, and no other replica is left. */
  async #heal() {
    const { cluster, fs, restart } = this.world;
    for (const { name, state } of cluster.nodeStatuses()) {
      if (name.startsWith('dn') && state === 'down') await restart(name);
    }
    await this.#insist(async () => {
      const blocks = await fs.blockLocations('/f');
      const nodes = cluster.nameNode.daemon.summary().dataNodes.filter(({ live }) => live);
      const replicaCount = nodes.reduce((sum, node) => sum + node.blocks, 0);
      const isReplicated = blocks.every(({ replicas }) => replicas.length === 3);
      return nodes.length === NODES && isReplicated && replicaCount === 3 * blocks.length;
    });
  }

  /** Calls fail while the NameNode starts. */
  #insist(condition) {
    return until(this.world.sim.clock, () => condition().catch(() => false), 30_000);
  }
}

test('appends, flushes and truncations keep their promises through kills and power losses', async () => {
  const property = fc.property(fc.nat(), fc.array(step, { minLength: 3, maxLength: 6 }), (seed, steps) =>
    withWorld({ seed, nodes: NODES }, async (world) => {
      const run = new Run(world);
      await world.fs.writeFile('/f', '');
      for (const step of steps) await run.take(step);
    }),
  );
  await fc.assert(property, { seed: 1, numRuns: 30, endOnFailure: true });
});

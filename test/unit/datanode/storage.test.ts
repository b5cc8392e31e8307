import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readPackets } from '../../../services/datanode/storage/replica-reader.ts';
import { ReplicaStore } from '../../../services/datanode/storage/replica-store.ts';
import { Volume } from '../../../services/datanode/storage/volume.ts';
import { verifyChecksums } from '../../../shared/hdfs/transfer/checksums.ts';
import { dataPacket } from '../../../shared/hdfs/transfer/packet.ts';
import type { Host } from '../../../shared/host/host.ts';
import { Simulation } from '../../../shared/host/simulated/simulation.ts';
import { sleep } from '../../../shared/host/time.ts';
import { noise } from '../../support/noise.ts';
import { BLOCK } from './fixture.ts';

const data = noise(1_000_000);

const story = fc.record({
  seed: fc.nat(),
  checksum: fc.record({
    type: fc.constantFrom('CHECKSUM_CRC32C', 'CHECKSUM_CRC32'),
    bytesPerChecksum: fc.constantFrom(512, 100, 70_000),
  }),
  steps: fc.array(
    fc.record({
      growth: fc.oneof(fc.nat(700), fc.nat(90_000), fc.constantFrom(512, 65_536)),
      resendPartialChunk: fc.boolean(),
      next: fc.constantFrom('more', 'more', 'flush', 'sync', 'reopen'),
    }),
    { maxLength: 10 },
  ),
  crashAfterMs: fc.nat(60).map((steps) => steps / 200),
});
type Story = typeof story extends fc.Arbitrary<infer T> ? T : never;

function load({ disk }: Host) {
  return ReplicaStore.load([new Volume(disk, '/data/volume', 'DS-1', { type: 'DISK', reservedBytes: 0 })]);
}

/** Leaves the last packets on their way to the disk. */
async function write(store: ReplicaStore, { checksum, steps }: Story) {
  let writer = await store.create({ ...BLOCK, state: 'BEING_WRITTEN', checksum, storageType: 'DISK' });
  const lengths = { sent: 0, flushed: 0, synced: 0 };
  for (const { growth, resendPartialChunk, next } of steps) {
    const from = lengths.sent - (resendPartialChunk ? lengths.sent % checksum.bytesPerChecksum : 0);
    lengths.sent += growth;
    writer.append(dataPacket(checksum, 0, from, [data.subarray(from, lengths.sent)]), checksum);
    if (next === 'more') continue;
    await writer.flushed;
    lengths.flushed = lengths.sent;
    if (next === 'flush') continue;
    await store.commit(writer, next === 'sync' ? 'BEING_WRITTEN' : 'FINALIZED', writer.received, true);
    lengths.synced = lengths.sent;
    if (next === 'sync') continue;
    const limits = {
      minLength: lengths.sent,
      maxLength: lengths.sent,
      newGenerationStamp: BLOCK.generationStamp,
    };
    writer = await store.reopen({ ...BLOCK, states: ['FINALIZED'], ...limits });
  }
  return { writer, ...lengths };
}

/** The length of the replica, whose bytes and checksums must all be right. */
async function intactLength(store: ReplicaStore) {
  const replica = store.get(BLOCK.blockId);
  if (!replica) return 0;
  const file = await replica.volume.open(replica.label, 'read');
  const pieces = [];
  for await (const packet of readPackets(file, replica.stored, 0, replica.stored.length)) {
    verifyChecksums(file.checksum, packet);
    pieces.push(...packet.data);
  }
  expect(Buffer.concat(pieces).equals(data.subarray(0, replica.stored.length))).toBe(true);
  return replica.stored.length;
}

function forAnyStory(check: (story: Story, sim: Simulation) => Promise<void>) {
  const property = fc.property(story, (drawn) => {
    const sim = new Simulation({ seed: drawn.seed });
    return sim.run(() => check(drawn, sim));
  });
  return fc.assert(property, { seed: 1, numRuns: 150 });
}

test('a finalized replica outlives a power loss whole', () =>
  forAnyStory(async (drawn, sim) => {
    const machine = sim.machine('worker');
    const store = await load(machine.boot('dn').host);
    const { writer, sent } = await write(store, drawn);
    await writer.flushed;
    await store.commit(writer, 'FINALIZED', writer.received, true);
    await machine.losePower();

    const restarted = await load(machine.boot('dn').host);
    expect(restarted.find(BLOCK).label.state).toBe('FINALIZED');
    expect(await intactLength(restarted)).toBe(sent);
  }));

test('a power loss keeps all that was synced, and nothing torn', () =>
  forAnyStory(async (drawn, sim) => {
    const machine = sim.machine('worker');
    const { synced } = await write(await load(machine.boot('dn').host), drawn);
    await sleep(sim.clock, drawn.crashAfterMs);
    await machine.losePower();
    expect(await intactLength(await load(machine.boot('dn').host))).toBeGreaterThanOrEqual(synced);
  }));

test('a killed process keeps all that was flushed, and waits for recovery', () =>
  forAnyStory(async (drawn, sim) => {
    const machine = sim.machine('worker');
    const { host, revoke } = machine.boot('dn');
    const { flushed } = await write(await load(host), drawn);
    await sleep(sim.clock, drawn.crashAfterMs);
    await revoke();

    const restarted = await load(machine.boot('dn').host);
    expect(restarted.find(BLOCK).label.state).toBe('WAITING_FOR_RECOVERY');
    expect(await intactLength(restarted)).toBeGreaterThanOrEqual(flushed);
  }));

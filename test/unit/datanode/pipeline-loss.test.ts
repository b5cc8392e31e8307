import { describe, expect, test } from 'vitest';
import { lastPacket } from '../../../shared/hdfs/transfer/packet.ts';
import { checkAck, PipelineError, transferReplica } from '../../../shared/hdfs/transfer/pipeline.ts';
import { randomBelow } from '../../../shared/host/random.ts';
import { sleep } from '../../../shared/host/time.ts';
import { OperationResponse, PipelineAck } from '../../../shared/protocol/hdfs/transfer.ts';
import { noise } from '../../support/noise.ts';
import { BLOCK, PIPELINE, packetsOf, send, type TestBed, TIMEOUT_MS, withDataNodes } from './fixture.ts';

const NODES = [...PIPELINE, 'dn4'];
const data = noise(600_001);

/** Clients blame the first node for a failure that names none. */
function blamed(error: unknown) {
  return error instanceof PipelineError ? error.badIndex : 0;
}

async function replaceNode(bed: TestBed, lost: string) {
  const survivors = PIPELINE.filter((name) => name !== lost);
  const source = bed.info(survivors[randomBelow(bed.host.random, 2)]);
  await transferReplica(bed.host, source, { header: bed.header(), ...bed.route(['dn4']) }, TIMEOUT_MS);
  return [...survivors, 'dn4'];
}

async function expectRecovered(bed: TestBed, names: string[]) {
  for (const name of names) {
    const report = bed.nameNode.node(name).replicas.get(BLOCK.blockId);
    expect(report).toMatchObject({ state: 'FINALIZED', generationStamp: 1002, numBytes: data.length });
    expect(await bed.holds(name, data)).toBe(true);
  }
}

describe.each(PIPELINE.map((name, index) => [name, index] as const))('losing %s', (lost, position) => {
  test('before set-up names it as the first bad link', () =>
    withDataNodes(PIPELINE, async (bed) => {
      await bed.kill(lost);
      await expect(bed.open(PIPELINE)).rejects.toMatchObject({ badIndex: position });
    }));

  test('to silence names it too, since each node waits longer than the next', () =>
    withDataNodes(PIPELINE, async (bed) => {
      await bed.kill(lost);
      const { host } = bed.sim.machine(lost).boot('mute');
      await host.network.listen(bed.info(lost).id.xferPort, () => {});
      await expect(bed.open(PIPELINE)).rejects.toMatchObject({ badIndex: position });
    }));

  test('to silence mid-stream names it, even if the client sends nothing more', () =>
    withDataNodes(PIPELINE, async (bed) => {
      await bed.kill(lost);
      const { host } = bed.sim.machine(lost).boot('mute');
      await host.network.listen(bed.info(lost).id.xferPort, (connection) => {
        connection.write(OperationResponse.encodeDelimited({ status: 'SUCCESS' }));
      });
      expect(await send(await bed.open(PIPELINE), ...packetsOf(data)).catch(blamed)).toBe(position);
    }));

  test.each([1, 2, 3, 4, 5, 6])('mid-stream is blamed on it, and the write recovers (seed %i)', (seed) =>
    withDataNodes(
      NODES,
      async (bed) => {
        const pipeline = await bed.open(PIPELINE);
        const unacknowledged = packetsOf(data);
        const lastToSend = unacknowledged.length - 1;
        const killAt = 1 + randomBelow(bed.host.random, lastToSend);
        for (const [index, packet] of unacknowledged.entries()) {
          if (index === killAt) await bed.kill(lost);
          pipeline.sendPacket(packet);
          await sleep(bed.host.clock, bed.host.random.fraction() / 2);
        }
        const failure = await (async () => {
          for (; ; unacknowledged.shift()) checkAck(await pipeline.receive(PipelineAck));
        })().catch(blamed);
        expect(failure).toBe(position);

        const nodes = await replaceNode(bed, lost);
        const recovered = await bed.open(nodes, {
          stage: 'PIPELINE_SETUP_STREAMING_RECOVERY',
          latestGenerationStamp: 1002,
          minBytesReceived: unacknowledged[0].offset,
          maxBytesReceived: data.length,
        });
        await send(recovered, ...unacknowledged, lastPacket(9999, data.length));
        await expectRecovered(bed, nodes);
      },
      seed,
    ),
  );

  test('at the last packet leaves a block that close recovery finalizes', () =>
    withDataNodes(NODES, async (bed) => {
      const pipeline = await bed.open(PIPELINE);
      await send(pipeline, ...packetsOf(data));
      await bed.kill(lost);
      expect(await send(pipeline, lastPacket(9999, data.length)).catch(blamed)).toBe(position);

      const nodes = await replaceNode(bed, lost);
      const lengths = { minBytesReceived: data.length, maxBytesReceived: data.length };
      await bed.open(nodes, { stage: 'PIPELINE_CLOSE_RECOVERY', latestGenerationStamp: 1002, ...lengths });
      await expectRecovered(bed, nodes);
    }));

  test('before an append leaves a block that append recovery continues', () =>
    withDataNodes(NODES, async (bed) => {
      await bed.write(PIPELINE, data.subarray(0, 1024));
      await bed.kill(lost);
      const append = { latestGenerationStamp: 1002, minBytesReceived: 1024, maxBytesReceived: 1024 };
      expect(await bed.open(PIPELINE, { stage: 'PIPELINE_SETUP_APPEND', ...append }).catch(blamed)).toBe(
        position,
      );

      const nodes = await replaceNode(bed, lost);
      const recovered = await bed.open(nodes, { stage: 'PIPELINE_SETUP_APPEND_RECOVERY', ...append });
      await send(recovered, ...packetsOf(data, 1024), lastPacket(9999, data.length));
      await expectRecovered(bed, nodes);
    }));
});

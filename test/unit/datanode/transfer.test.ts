import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { BlockTokens } from '../../../shared/hdfs/block-token.ts';
import { Channel, Op, transferAddress } from '../../../shared/hdfs/transfer/channel.ts';
import {
  dataPacket,
  emptyPacket,
  encodePacketHead,
  heartbeatPacket,
  lastPacket,
} from '../../../shared/hdfs/transfer/packet.ts';
import { sleep } from '../../../shared/host/time.ts';
import {
  ClientReadStatus,
  OperationResponse,
  PipelineAck,
  ReadBlock,
  WriteBlock,
} from '../../../shared/protocol/hdfs/transfer.ts';
import { noise } from '../../support/noise.ts';
import { SECRET } from './fake-namenode.ts';
import { BLOCK, CRC32C, PIPELINE, packetsOf, send, TIMEOUT_MS, withDataNodes } from './fixture.ts';

const data = noise(1_300_001);
const slice = (seqno: number, from: number, to: number) =>
  dataPacket(CRC32C, seqno, from, [data.subarray(from, to)]);

describe('writing', () => {
  test.each([0, 1, 512, 65_536, 65_537, data.length])(
    '%i bytes are reported by all before the last ack',
    (length) =>
      withDataNodes(PIPELINE, async (bed) => {
        await bed.write(PIPELINE, data.subarray(0, length));
        const reports = PIPELINE.map((name) => bed.nameNode.node(name).replicas.get(BLOCK.blockId));
        expect(reports).toMatchObject(PIPELINE.map(() => ({ state: 'FINALIZED', numBytes: length })));
        for (const name of PIPELINE) expect(await bed.holds(name, data.subarray(0, length))).toBe(true);
      }),
  );

  test('data that comes without checksums is given them', () =>
    withDataNodes(['dn1'], async (bed) => {
      const unchecked = { ...slice(1, 0, 600), checksums: Buffer.alloc(0) };
      await send(await bed.open(['dn1']), unchecked, lastPacket(2, 600));
      expect(await bed.holds('dn1', data.subarray(0, 600))).toBe(true);
    }));

  test('a flushed partial chunk is readable, and may be sent again', () =>
    withDataNodes(PIPELINE, async (bed) => {
      const pipeline = await bed.open(PIPELINE);
      await send(pipeline, slice(1, 0, 600));
      expect(await bed.holds('dn2', data.subarray(0, 600))).toBe(true);
      await send(pipeline, slice(3, 512, 700), { ...emptyPacket(4, 512), sync: true });
      expect(await bed.holds('dn1', data.subarray(0, 700))).toBe(true);
      await send(pipeline, slice(6, 512, 700), lastPacket(7, 700));
      expect(await bed.holds('dn3', data.subarray(0, 700))).toBe(true);
    }));

  test('heartbeats keep an idle pipeline open', () =>
    withDataNodes(PIPELINE, async (bed) => {
      const pipeline = await bed.open(PIPELINE);
      await send(pipeline, slice(0, 0, 600));
      for (let beat = 0; beat < 5; beat++) {
        await sleep(bed.host.clock, TIMEOUT_MS / 2);
        pipeline.sendPacket(heartbeatPacket());
        expect(await pipeline.receive(PipelineAck)).toEqual({
          seqno: -1,
          replies: PIPELINE.map(() => 'SUCCESS'),
        });
      }
      await send(pipeline, lastPacket(1, 600));
      expect(await bed.holds('dn3', data.subarray(0, 600))).toBe(true);
    }));

  test.each([
    ['Java, under a new stamp', 1002, CRC32C],
    [
      'Go, under the same stamp and with another kind of CRC',
      1001,
      { ...CRC32C, type: 'CHECKSUM_CRC32' } as const,
    ],
  ])('an unaligned append by %s', (_, latestGenerationStamp, checksum) =>
    withDataNodes(PIPELINE, async (bed) => {
      await bed.write(PIPELINE, data.subarray(0, 700));
      const lengths = { minBytesReceived: 700, maxBytesReceived: 700 };
      const request = {
        stage: 'PIPELINE_SETUP_APPEND',
        latestGenerationStamp,
        checksum,
        ...lengths,
      } as const;
      const piece = (from: number, to: number) => dataPacket(checksum, from, from, [data.subarray(from, to)]);
      const packets = [piece(700, 800), piece(700, 1024), piece(1024, 70_000), lastPacket(9999, 70_000)];
      await send(await bed.open(PIPELINE, request), ...packets);
      for (const name of PIPELINE) expect(await bed.holds(name, data.subarray(0, 70_000))).toBe(true);
      expect(bed.nameNode.node('dn3').replicas.get(BLOCK.blockId)?.generationStamp).toBe(
        latestGenerationStamp,
      );
    }),
  );

  test('a packet damaged on its way is refused by the last node, and never becomes visible', () =>
    withDataNodes(PIPELINE, async (bed) => {
      const pipeline = await bed.open(PIPELINE);
      await send(pipeline, slice(0, 0, 1024));
      pipeline.sendPacket({ ...slice(1, 1024, 2048), data: [Buffer.alloc(1024)] });
      expect((await pipeline.receive(PipelineAck)).replies).toEqual(['SUCCESS', 'SUCCESS', 'ERROR_CHECKSUM']);
      expect(await bed.visibleLength('dn1')).toBe(1024);

      const survivors = ['dn1', 'dn2'];
      const recovery = { latestGenerationStamp: 1002, minBytesReceived: 1024, maxBytesReceived: 2048 };
      const recovered = await bed.open(survivors, {
        stage: 'PIPELINE_SETUP_STREAMING_RECOVERY',
        ...recovery,
      });
      await send(recovered, slice(1, 1024, 2048), lastPacket(2, 2048));
      for (const name of survivors) expect(await bed.holds(name, data.subarray(0, 2048))).toBe(true);
    }));

  test('only an unfinished replica gives way to a fresh start under a newer stamp', () =>
    withDataNodes(['dn1'], async (bed) => {
      await bed.open(['dn1']);
      await expect(bed.open(['dn1'])).rejects.toThrow('already exists');
      await send(
        await bed.open(['dn1'], { latestGenerationStamp: 1002 }),
        slice(0, 0, 10),
        lastPacket(1, 10),
      );
      await expect(bed.open(['dn1'], { latestGenerationStamp: 1003 })).rejects.toThrow('already exists');
      expect(await bed.holds('dn1', data.subarray(0, 10))).toBe(true);
    }));
});

describe('reading', () => {
  test('any range gives exactly its bytes', () =>
    withDataNodes(['dn1'], async (bed) => {
      await bed.write(['dn1'], data);
      const offsets = fc.oneof(
        fc.nat(data.length),
        fc.constantFrom(0, 511, 512, 65_536, 1_048_576, data.length),
      );
      for (const ends of await fc.sample(fc.tuple(offsets, offsets), { seed: 1, numRuns: 40 })) {
        const [from, to] = [Math.min(...ends), Math.max(...ends)];
        expect(data.subarray(from, to).equals(await bed.read('dn1', from, to - from))).toBe(true);
      }
      await expect(bed.read('dn1', data.length, 1)).rejects.toThrow("don't match");
    }));

  test('packets are whole chunks numbered from 0, then an empty last one, and the socket can be used again', () =>
    withDataNodes(['dn1'], async (bed) => {
      await bed.write(['dn1'], data);
      const channel = await Channel.open(bed.host, bed.info('dn1'), TIMEOUT_MS);
      for (let round = 0; round < 2; round++) {
        channel.sendOp(Op.readBlock, ReadBlock, { header: bed.header(), offset: 600, length: 65_000 });
        expect((await channel.receiveSuccess()).readChecksumInfo).toEqual({
          checksum: CRC32C,
          chunkOffset: 512,
        });
        expect(await channel.receivePacket()).toMatchObject({ seqno: 0, offset: 512, dataLength: 65_024 });
        expect(await channel.receivePacket()).toMatchObject({ seqno: 1, offset: 65_536, dataLength: 512 });
        expect(await channel.receivePacket()).toMatchObject({ seqno: 2, last: true, dataLength: 0 });
        channel.send(ClientReadStatus, { status: 'CHECKSUM_OK' });
        await sleep(bed.host.clock, 3000);
      }
      await bed.until(() => channel.closed);
    }));

  test('a reader that kept a connection gets past its loss', () =>
    withDataNodes([], async (bed) => {
      const fixedPort = { 'dfs.datanode.address': '0.0.0.0:9866' };
      await bed.start('dn1', fixedPort);
      await bed.write(['dn1'], data.subarray(0, 100));
      await bed.read('dn1', 0, 100);
      await bed.kill('dn1');
      await bed.start('dn1', fixedPort);
      expect(await bed.read('dn1', 0, 100)).toEqual(data.subarray(0, 100));
    }));
});

describe('bad requests', () => {
  test('a token must be genuine, current, and for this block and this access', () =>
    withDataNodes(['dn1'], async (bed) => {
      await bed.write(['dn1'], data.subarray(0, 100));
      const wrong = [
        { ...bed.token, password: Buffer.alloc(20) },
        bed.tokens.issue('alice', BLOCK.blockId + 1, ['READ', 'WRITE']),
        bed.tokens.issue('alice', BLOCK.blockId, ['COPY']),
      ];
      for (const token of wrong) {
        await expect(bed.read('dn1', 0, 100, token)).rejects.toThrow('ERROR_ACCESS_TOKEN');
        await expect(bed.open(['dn1'], { header: bed.header(token) })).rejects.toThrow('ERROR_ACCESS_TOKEN');
        await expect(bed.visibleLength('dn1', token)).rejects.toThrow();
      }
      const tomorrow = { ...bed.host.clock, wallMs: () => bed.host.clock.wallMs() + 24 * 3_600_000 };
      expect(() => new BlockTokens(SECRET, tomorrow).check(bed.token, BLOCK.blockId, 'READ')).toThrow(
        'expired',
      );
    }));

  test('a missing replica and an unsupported operation are named', () =>
    withDataNodes(['dn1'], async (bed) => {
      await expect(bed.visibleLength('dn1')).rejects.toMatchObject({ name: 'ReplicaNotFoundException' });
      await expect(bed.read('dn1', 0, 1)).rejects.toThrow('Replica not found for blk_7_1001');
      const channel = await Channel.open(bed.host, bed.info('dn1'), TIMEOUT_MS);
      channel.sendOp(87, ReadBlock, { header: bed.header(), offset: 0, length: 0 });
      const { status, message } = await channel.receive(OperationResponse);
      expect([status, message]).toEqual(['ERROR_UNSUPPORTED', expect.stringContaining('SHORT_CIRCUIT')]);
    }));

  test.each([
    ['leaves a gap', slice(0, 512, 1024), 'ERROR'],
    ['has too few bytes of checksums', { ...slice(0, 0, 1024), checksums: Buffer.alloc(3) }, 'ERROR'],
  ])('a packet that %s fails at the first node', (_, packet, status) =>
    withDataNodes(PIPELINE, async (bed) => {
      const pipeline = await bed.open(PIPELINE);
      pipeline.sendPacket(packet);
      expect((await pipeline.receive(PipelineAck)).replies).toEqual([status]);
    }),
  );

  test('an oversized packet is refused before its data arrives', () =>
    withDataNodes(['dn1'], async (bed) => {
      const pipeline = await bed.open(['dn1']);
      pipeline.sendPacket({ ...emptyPacket(0, 0), dataLength: 2 ** 30 });
      await expect(pipeline.receive(PipelineAck)).rejects.toMatchObject({ code: 'ECONNRESET' });
    }));

  test('a mangled or half-sent write costs only its own connection', () =>
    withDataNodes(['dn1'], async (bed) => {
      const pipeline = await bed.open(['dn1']);
      const mangling = fc.record({ at: fc.nat(), byte: fc.nat(255), cut: fc.nat(60) });
      for (const [index, { at, byte, cut }] of (
        await fc.sample(mangling, { seed: 1, numRuns: 200 })
      ).entries()) {
        const block = { ...BLOCK, blockId: 1000 + index };
        const request = WriteBlock.encodeDelimited({
          header: {
            base: { block, token: bed.tokens.issue('alice', block.blockId, ['WRITE']) },
            clientName: 'x',
          },
          stage: 'PIPELINE_SETUP_CREATE',
          ...{ pipelineSize: 1, minBytesReceived: 0, maxBytesReceived: 0, latestGenerationStamp: 0 },
          checksum: CRC32C,
        });
        const packets = [slice(0, 0, 20), lastPacket(1, 20)].flatMap((one) => [
          encodePacketHead(one),
          ...one.data,
        ]);
        const bytes = Buffer.concat([Buffer.of(0, 28, Op.writeBlock), request, ...packets]);
        bytes[at % bytes.length] = byte;
        const connection = await bed.host.network.connect(transferAddress(bed.info('dn1')));
        connection.write(bytes.subarray(0, bytes.length - cut));
        connection.end();
      }
      await send(pipeline, ...packetsOf(data), lastPacket(9999, data.length));
      expect(await bed.holds('dn1', data)).toBe(true);
    }));
});

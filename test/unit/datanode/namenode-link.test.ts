import { expect, test } from 'vitest';
import { lastPacket } from '../../../shared/hdfs/transfer/packet.ts';
import { noise } from '../../support/noise.ts';
import { BLOCK, packetsOf, send, type TestBed, withDataNodes } from './fixture.ts';

const data = noise(200_000);

function commandCopy(bed: TestBed, source: string, targets: string[]) {
  const block = { ...BLOCK, numBytes: data.length };
  const locations = targets.map((name) => bed.info(name));
  bed.nameNode.command(source, {
    copies: [{ block, offset: 0, corrupt: false, blockToken: bed.token, locations }],
  });
}

const replicaOn = (bed: TestBed, name: string) =>
  bed.nameNode.sessions.get(name)?.replicas.get(BLOCK.blockId);

test('after a power loss a node is the same node, with the same replicas', () =>
  withDataNodes(['dn1'], async (bed) => {
    await bed.write(['dn1'], data);
    const before = bed.nameNode.node('dn1');
    await bed.sim.machine('dn1').losePower();
    await bed.start('dn1');
    const after = bed.nameNode.node('dn1');
    expect(after.id.datanodeUuid).toBe(before.id.datanodeUuid);
    expect(after.replicas).toEqual(before.replicas);
    expect(after.storages).toMatchObject([{ type: 'DISK', usedBytes: data.length }]);
    expect(await bed.holds('dn1', data)).toBe(true);
  }));

test('a write finishes while the NameNode is down, and its successor hears of it', () =>
  withDataNodes(['dn1'], async (bed) => {
    await bed.nameNode.stop();
    await bed.write(['dn1'], data);
    await bed.nameNode.start();
    await bed.until(() => bed.nameNode.sessions.get('dn1')?.reportedInFull);
    expect(replicaOn(bed, 'dn1')).toMatchObject({ state: 'FINALIZED', numBytes: data.length });
  }));

test('a node does not join another cluster', () =>
  withDataNodes(['dn1'], async (bed) => {
    await bed.kill('dn1');
    await bed.nameNode.stop();
    await bed.nameNode.start('another');
    await expect(bed.start('dn1')).rejects.toMatchObject({ name: 'InconsistentFSStateException' });
  }));

test('a folder in a newer layout is refused', () =>
  withDataNodes(['dn1'], async (bed) => {
    await bed.kill('dn1');
    await bed.diskOf('dn1').writeFile('/data/dn/identity.json', Buffer.from('{"layoutVersion":2}'));
    await expect(bed.start('dn1')).rejects.toThrow('layout version 2');
  }));

test('a replica goes to a volume of the type that its writer asks for', () =>
  withDataNodes([], async (bed) => {
    await bed.start('dn1', { 'minidoop.datanode.storage-types': 'DISK,SSD' });
    await send(
      await bed.open(['dn1'], { targetStorageTypes: ['SSD'] }),
      ...packetsOf(data),
      lastPacket(9, data.length),
    );
    const ssd = bed.nameNode.node('dn1').storages.find(({ type }) => type === 'SSD');
    expect(replicaOn(bed, 'dn1')).toMatchObject({ storageId: ssd?.storageId });
  }));

test('a deletion spares a replica with a newer stamp, and is answered either way', () =>
  withDataNodes(['dn1'], async (bed) => {
    await bed.write(['dn1'], data);
    const { deleted } = bed.nameNode.node('dn1');
    const absent = { blockId: 8, generationStamp: 1 };
    bed.nameNode.command('dn1', { deletions: [{ ...BLOCK, generationStamp: 1000 }, absent] });
    await bed.until(() => deleted.includes(absent.blockId));
    expect(await bed.holds('dn1', data)).toBe(true);

    bed.nameNode.command('dn1', { deletions: [BLOCK] });
    await bed.until(() => deleted.includes(BLOCK.blockId));
    expect(await bed.replicaFiles('dn1')).toEqual([]);
  }));

test('a commanded copy reaches every target', () =>
  withDataNodes(['dn1', 'dn2', 'dn3'], async (bed) => {
    await bed.write(['dn1'], data);
    commandCopy(bed, 'dn1', ['dn2', 'dn3']);
    await bed.until(() => replicaOn(bed, 'dn2') && replicaOn(bed, 'dn3'));
    expect([await bed.holds('dn2', data), await bed.holds('dn3', data)]).toEqual([true, true]);
  }));

test.each(['overwritten', 'cut short', 'removed'])(
  'a replica that was %s is reported, not copied',
  (damage) =>
    withDataNodes(['dn1', 'dn2'], async (bed) => {
      await bed.write(['dn1'], data);
      const [path] = await bed.replicaFiles('dn1');
      const disk = bed.diskOf('dn1');
      const file = await disk.open(path, 'update');
      if (damage === 'overwritten') await file.write(150_000, [Buffer.alloc(8)]);
      else if (damage === 'cut short') await file.truncate(150_000);
      else await disk.remove(path);
      await expect(bed.read('dn1', 0, data.length)).rejects.toThrow();

      commandCopy(bed, 'dn1', ['dn2']);
      const source = bed.nameNode.node('dn1');
      await bed.until(() => source.failedCopies.includes(BLOCK.blockId));
      expect(source.corrupt).toContain(BLOCK.blockId);
      await bed.until(async () => (await bed.replicaFiles('dn2')).length === 0);
      expect(replicaOn(bed, 'dn2')).toBeUndefined();
    }),
);

test('a replica that waits for its deletion is not reported to the next NameNode', () =>
  withDataNodes(['dn1'], async (bed) => {
    await bed.write(['dn1'], data);
    const backlog = [];
    for (let blockId = 1; blockId <= 600; blockId++) {
      const block = { ...BLOCK, blockId: BLOCK.blockId + blockId };
      const base = { block, token: bed.tokens.issue('alice', block.blockId, ['WRITE']) };
      await send(await bed.open(['dn1'], { header: { base, clientName: 'test' } }), lastPacket(0, 0));
      backlog.push(block);
    }
    const { deleted } = bed.nameNode.node('dn1');
    bed.nameNode.command('dn1', { deletions: [...backlog, BLOCK] });
    await bed.until(() => deleted.length > 0);
    await bed.nameNode.stop();
    await bed.nameNode.start();
    await bed.until(() => bed.nameNode.sessions.get('dn1')?.reportedInFull);
    expect(replicaOn(bed, 'dn1')).toBeUndefined();
  }));

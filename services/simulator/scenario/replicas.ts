// Counts replicas by reading the DataNodes' disks. The NameNode is asked only which blocks a file has.
import { posix } from 'node:path';
import { masterAddresses } from '../../../shared/config/addresses.ts';
import { Session } from '../../../shared/hdfs/session.ts';
import { clientSettings } from '../../../shared/hdfs/settings.ts';
import { ChecksumException, verifyChecksums } from '../../../shared/hdfs/transfer/checksums.ts';
import type { Disk } from '../../../shared/host/host.ts';
import type { LocatedBlock } from '../../../shared/protocol/hdfs/types.ts';
import { LONG_MAX } from '../../../shared/protocol/schema.ts';
import { hasCode } from '../../../shared/util/errors.ts';
import type { NodeStatus } from '../../cluster/node.ts';
import { type Label, parseFileName } from '../../datanode/storage/label.ts';
import { ReplicaFile } from '../../datanode/storage/replica-file.ts';
import { readPackets } from '../../datanode/storage/replica-reader.ts';
import type { ModelFile } from './model.ts';
import type { Testbed } from './testbed.ts';

export type BlockCopies = Readonly<{ path: string; index: number; holders: readonly NodeStatus[] }>;

export type Stored = Readonly<{ node: NodeStatus; disk: Disk; path: string; label: Label }>;

/** For each block of the files, the running DataNodes that have a finished copy with the right bytes. */
export async function findCopies(
  testbed: Testbed,
  files: readonly (readonly [string, ModelFile])[],
): Promise<BlockCopies[]> {
  const stored = await replicasByBlock(testbed);
  const copies: BlockCopies[] = [];
  for (const [path, file] of files) {
    for (const [index, { block, offset }] of (await blocksOf(testbed, path)).entries()) {
      const expected = file.latest?.bytes.subarray(offset, offset + block.numBytes) ?? Buffer.alloc(0);
      const holders = new Set<NodeStatus>();
      for (const replica of stored.get(block.blockId) ?? []) {
        const { state, generationStamp } = replica.label;
        const isCurrent = state === 'FINALIZED' && generationStamp === block.generationStamp;
        if (isCurrent && (await holds(replica, expected))) holders.add(replica.node);
      }
      copies.push({ path, index, holders: [...holders] });
    }
  }
  return copies;
}

async function blocksOf(
  { host, config, superuser }: Testbed,
  path: string,
): Promise<readonly LocatedBlock[]> {
  const login = { address: config.get(masterAddresses.nameNode), user: superuser };
  const session = new Session(host, config.read(clientSettings), login);
  return (await session.locate(path, 0, LONG_MAX).finally(() => session.close())).blocks;
}

export async function replicasByBlock(testbed: Testbed): Promise<Map<number, Stored[]>> {
  const byBlock = new Map<number, Stored[]>();
  const search = async (node: NodeStatus, disk: Disk, folder: string): Promise<void> => {
    for (const name of await disk.list(folder)) {
      const path = posix.join(folder, name);
      const label = parseFileName(name);
      if (label)
        byBlock.set(label.blockId, [...(byBlock.get(label.blockId) ?? []), { node, disk, path, label }]);
      else if ((await disk.stat(path))?.isDirectory) await search(node, disk, path);
    }
  };
  for (const node of testbed.nodes()) {
    if (node.role !== 'datanode' || node.state !== 'up') continue;
    const { disk, folder } = testbed.storageOf(node);
    await search(node, disk, folder);
  }
  return byBlock;
}

export async function holds({ disk, path, label }: Stored, expected: Buffer): Promise<boolean> {
  if (label.committed.length !== expected.length) return false;
  // Its DataNode may have deleted it since the folder was listed.
  const opened = await disk.open(path, 'read').catch((error) => {
    if (!hasCode(error, 'ENOENT')) throw error;
  });
  if (!opened) return false;
  const file = new ReplicaFile(opened, label.checksum);
  try {
    for await (const packet of readPackets(file, label.committed, 0, expected.length)) {
      verifyChecksums(label.checksum, packet);
      const { offset, dataLength, data } = packet;
      if (!Buffer.concat(data).equals(expected.subarray(offset, offset + dataLength))) return false;
    }
    return true;
  } catch (error) {
    if (ChecksumException.is(error)) return false;
    throw error;
  } finally {
    await file.close();
  }
}

// Faults that strike once, at something inside a node.
import { posix } from 'node:path';
import type { Disk } from '../../../shared/host/host.ts';
import type { ContainerId } from '../../../shared/protocol/yarn/records.ts';
import { formatContainerId } from '../../../shared/yarn/ids.ts';
import type { ClusterNode } from '../node.ts';
import type { StartedNameNode } from '../roles/namenode.ts';
import type { StartedWorker } from '../roles/role.ts';
import type { FaultOf } from './fault.ts';
import { InvalidFaultError } from './invalid-fault.ts';

type Workers = readonly ClusterNode<StartedWorker>[];

export async function killContainer(workers: Workers, id: ContainerId): Promise<void> {
  const killed = workers.map((worker) => worker.tryAsking(({ killContainer }) => killContainer?.(id)));
  if (!(await Promise.all(killed)).includes(true))
    throw new InvalidFaultError(`${formatContainerId(id)} is not running`);
}

/** Takes the DataNodes in the order of their numbers. */
export async function corrupt(
  { path, block: index, replicas }: FaultOf<'corrupt'>,
  nameNode: ClusterNode<StartedNameNode>,
  workers: Workers,
  dataDir: string,
): Promise<void> {
  if (nameNode.status().state === 'down')
    throw new InvalidFaultError(`The NameNode is down, so the blocks of ${path} can't be found`);
  const blocks = await nameNode.running().blocksOf(path);
  if (!blocks) throw new InvalidFaultError(`${path} is not a file`);
  const block = blocks[index];
  if (!block)
    throw new InvalidFaultError(
      `${path} has ${blocks.length} block(s), counted from 0, and no block ${index}`,
    );
  const holders = workers.filter(
    (node) => node.status().state === 'up' && block.nodes.includes(node.plan.name),
  );
  if (holders.length < replicas) {
    throw new InvalidFaultError(
      `Block ${index} of ${path} has only ${holders.length} good replica(s) on running nodes`,
    );
  }
  for (const node of holders.slice(0, replicas)) {
    const { name } = node.plan;
    if (await node.onDisk((disk) => corruptReplica(disk, posix.join(dataDir, name), block.id))) continue;
    throw new Error(`${name} has just lost its replica of ${path}, or has stopped`);
  }
}

/** Changes a byte of a DataNode's replica behind its back. Resolves to whether the folder held one. */
async function corruptReplica(disk: Disk, folder: string, blockId: number): Promise<boolean> {
  for (const name of await disk.list(folder)) {
    const path = posix.join(folder, name);
    const isWanted = name.startsWith(`blk_${blockId}_`);
    const entry = isWanted || !name.startsWith('blk_') ? await disk.stat(path) : undefined;
    if (entry?.isDirectory && (await corruptReplica(disk, path, blockId))) return true;
    if (!isWanted || !entry?.sizeBytes) continue;
    const file = await disk.open(path, 'update');
    try {
      // The file ends in data, not in a checksum. Unlike a flip, a second increment does not repair the first.
      const last = await file.read(entry.sizeBytes - 1, 1);
      await file.write(entry.sizeBytes - 1, [Buffer.of(last.readUInt8() + 1)]);
      await file.sync();
    } finally {
      await file.close();
    }
    return true;
  }
  return false;
}

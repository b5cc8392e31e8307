import type { AdminState } from '../../shared/protocol/hdfs/client/admin.ts';
import { inodeAt } from './browse.ts';
import type { NameNode } from './namenode.ts';
import { File } from './state/inode.ts';

export type NameNodeSummary = Readonly<{
  safeMode: boolean;
  files: number;
  blocks: number;
  underReplicatedBlocks: number;
  missingBlocks: number;
  dataNodes: readonly Readonly<{
    name: string;
    rack: string;
    live: boolean;
    stale: boolean;
    adminState: AdminState;
    blocks: number;
  }>[];
}>;

export function summarize({ state, safeMode, repair, topology }: NameNode): NameNodeSummary {
  return {
    safeMode: safeMode.isOn,
    files: state.namespace.fileCount,
    blocks: state.blocks.size,
    underReplicatedBlocks: repair.short.size,
    missingBlocks: repair.missing.size,
    dataNodes: topology.all().map(({ name, rack, status, isStale, adminState, blockIds }) => ({
      name,
      rack,
      live: status !== 'dead',
      stale: isStale,
      adminState,
      blocks: blockIds.size,
    })),
  };
}

export function blocksOf(
  { state, replicas }: NameNode,
  path: string,
): { id: number; nodes: string[] }[] | undefined {
  const inode = inodeAt(state, path);
  if (!(inode instanceof File)) return undefined;
  return inode.blocks.map((block) => ({
    id: block.id,
    nodes: replicas.live(block).map(({ node }) => node.name),
  }));
}

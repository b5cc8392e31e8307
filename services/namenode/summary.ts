import type { NameNode } from './namenode.ts';

export type NameNodeSummary = Readonly<{
  safeMode: boolean;
  files: number;
  blocks: number;
  underReplicatedBlocks: number;
  missingBlocks: number;
  dataNodes: readonly Readonly<{ name: string; rack: string; live: boolean; blocks: number }>[];
}>;

export function summarize({ state, safeMode, repair, topology }: NameNode): NameNodeSummary {
  // A node that comes back with an empty disk has a new uuid, and takes the place of its former self.
  const byName = new Map([...topology.byUuid.values()].map((node) => [node.name, node]));
  return {
    safeMode: safeMode.isOn,
    files: state.namespace.fileCount,
    blocks: state.blocks.size,
    underReplicatedBlocks: repair.short.size,
    missingBlocks: repair.missing.size,
    dataNodes: [...byName.values()]
      .map(({ name, rack, status, blockIds }) => ({
        name,
        rack,
        live: status !== 'dead',
        blocks: blockIds.size,
      }))
      .sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true })),
  };
}

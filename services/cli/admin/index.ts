import type { Command } from 'commander';
import { registerHadoopCommand } from '../dfs/index.ts';
import type { Tool } from './tool.ts';

type Entry = Readonly<{ description: string; load(): Promise<Tool> }>;

/** A run loads only the tool that it needs. */
export const TOOLS = {
  dfsadmin: {
    description: 'administer HDFS',
    load: async () => (await import('./dfsadmin/index.ts')).dfsadmin,
  },
  fsck: {
    description: 'check the health of files and blocks',
    load: async () => (await import('./fsck/index.ts')).fsck,
  },
  storagepolicies: {
    description: 'list, get and set storage policies',
    load: async () => (await import('./storage-policies.ts')).storagePolicies,
  },
  mover: {
    description: "move replicas to their policy's storage types",
    load: async () => (await import('./mover.ts')).mover,
  },
  balancer: {
    description: 'even out how full the DataNodes are',
    load: async () => (await import('./balancer.ts')).balancer,
  },
  snapshotDiff: {
    description: 'compare two snapshots',
    load: async () => (await import('./snapshots.ts')).snapshotDiff,
  },
  lsSnapshottableDir: {
    description: 'list the directories that allow snapshots',
    load: async () => (await import('./snapshots.ts')).lsSnapshottableDir,
  },
  lsSnapshot: {
    description: "list a directory's snapshots",
    load: async () => (await import('./snapshots.ts')).lsSnapshot,
  },
} as const satisfies Record<string, Entry>;

export function registerAdminTools(program: Command): void {
  for (const [name, { description, load }] of Object.entries(TOOLS)) {
    registerHadoopCommand(program, name, description, async () => {
      const [{ runTool }, tool] = await Promise.all([import('./tool.ts'), load()]);
      return (args, environment) => runTool(tool, args, environment);
    });
  }
}

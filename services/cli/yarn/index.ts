import type { Command } from 'commander';
import type { Program } from '../dfs/environment.ts';
import { registerHadoopCommand } from '../dfs/index.ts';

type Entry = Readonly<{ description: string; load(): Promise<Program> }>;

/** A run loads only the subcommand that it needs. `yarnProgram` (tool.ts) makes a Program of a YarnTool. */
export const YARN_COMMANDS = {
  rmadmin: {
    description: 'refresh queues, and label, resize or decommission nodes',
    load: async () => (await import('./rmadmin/index.ts')).rmadmin,
  },
  explain: {
    description: 'say why an application waits, and what to change',
    load: async () => (await import('./explain.ts')).explain,
  },
} as const satisfies Record<string, Entry>;

export function registerYarn(program: Command): void {
  const yarn = program
    .command('yarn')
    .description('work with applications, nodes and queues, as `yarn` does')
    .option('--dir <dir>', "the cluster's folder")
    .enablePositionalOptions();
  for (const [name, { description, load }] of Object.entries<Entry>(YARN_COMMANDS)) {
    registerHadoopCommand(yarn, name, description, load).description(description);
  }
}

import type { Command } from 'commander';
import type { Program } from '../dfs/environment.ts';
import { registerHadoopCommand } from '../dfs/index.ts';

type Entry = Readonly<{ description: string; load(): Promise<Program> }>;

const application: Entry = {
  description: 'list, report on, kill or change applications',
  load: async () => (await import('./application.ts')).application,
};

/** A run loads only the subcommand that it needs. `yarnProgram` (tool.ts) makes a Program of a YarnTool. */
export const YARN_COMMANDS = {
  application,
  app: { ...application, description: 'short for application' },
  applicationattempt: {
    description: 'list, report on or fail the attempts of an application',
    load: async () => (await import('./attempt.ts')).applicationAttempt,
  },
  container: {
    description: 'list, report on or signal containers',
    load: async () => (await import('./container.ts')).container,
  },
  logs: {
    description: "print an application's logs",
    load: async () => (await import('./logs/index.ts')).logs,
  },
  node: {
    description: 'list or report on nodes',
    load: async () => (await import('./node.ts')).node,
  },
  queue: {
    description: 'list or report on queues',
    load: async () => (await import('./queue.ts')).queue,
  },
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

import type { Command } from 'commander';
import type { Program } from './environment.ts';

export function registerDfs(program: Command): void {
  registerHadoopCommand(program, 'dfs', 'work with files', async () => (await import('./run.ts')).runDfs);
}

/** A command that takes the arguments of its `hdfs` namesake. Its code is loaded only when it runs. */
export function registerHadoopCommand(
  program: Command,
  name: string,
  purpose: string,
  load: () => Promise<Program>,
): Command {
  return (
    program
      .command(name)
      .description(`${purpose}, as \`hdfs ${name}\` does`)
      .option('--dir <dir>', "the cluster's folder")
      .argument('[args...]')
      // Hadoop's flags, such as -ls and -h, are not for commander to read.
      .helpOption(false)
      .allowUnknownOption()
      .passThroughOptions()
      .action(async (args: string[], _options: object, command: Command) => {
        const [{ runInThisProcess }, run] = await Promise.all([import('./process.ts'), load()]);
        process.exitCode = await runInThisProcess(run, args, command.optsWithGlobals());
      })
  );
}

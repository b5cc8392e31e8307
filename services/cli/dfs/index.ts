import type { Command } from 'commander';

export function registerDfs(program: Command): void {
  program
    .command('dfs')
    .description('work with files, as `hdfs dfs` does')
    .option('--dir <dir>', "the cluster's folder")
    .argument('[args...]')
    // Hadoop's flags, such as -ls and -h, are not for commander to read.
    .helpOption(false)
    .allowUnknownOption()
    .passThroughOptions()
    .action(async (args: string[], _options: object, command: Command) => {
      const { runInThisProcess } = await import('./process.ts');
      process.exitCode = await runInThisProcess(args, command.optsWithGlobals());
    });
}

import type { Command } from 'commander';

export function registerHistory(program: Command): void {
  program
    .command('history')
    .description("list the applications that have event logs, or show one's jobs, stages and executors")
    .argument('[application]', "an application's id")
    .option('--dir <dir>', "the cluster's folder")
    .option('--log-dir <path>', 'the folder on HDFS, as in spark.eventLog.dir')
    .option('--json', 'print one JSON object for each log')
    .action(async (applicationId: string | undefined, _options: unknown, command: Command) => {
      const { showHistory } = await import('./show.ts');
      await showHistory(applicationId, command);
    });
}

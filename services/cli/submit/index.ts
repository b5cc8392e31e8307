import { type Command, InvalidArgumentError, Option } from 'commander';
import type { SubmitOptions } from './settings.ts';

export function registerSubmit(program: Command): void {
  program
    .command('submit')
    .description('run a TypeScript or JavaScript job on YARN')
    .argument('<job>', 'a .ts, .js or .mjs file')
    .argument('[args...]', "the job's own arguments")
    .option('--dir <dir>', "the cluster's folder")
    .addOption(
      new Option('--deploy-mode <mode>', 'where the driver runs')
        .choices(['client', 'cluster'])
        .default('client'),
    )
    .option('--queue <queue>', 'the YARN queue')
    .option('--name <name>', "the application's name (default: the job's file name)")
    .option('--num-executors <count>', 'how many executors to ask for')
    .option('--executor-cores <count>', 'how many cores each executor gets')
    .option('--executor-memory <size>', 'how much memory each executor gets, such as 1g')
    .option('--files <paths>', 'files for the working folder of each executor (not supported)')
    .option('--conf <key=value>', "a setting, under Spark's key; may be repeated", addSetting)
    .passThroughOptions()
    .action(async (job: string, args: string[], _options: unknown, command: Command) => {
      const [{ submitSettings }, { runJob }] = await Promise.all([
        import('./settings.ts'),
        import('./run-job.ts'),
      ]);
      process.env.MINIDOOP_SUBMIT = JSON.stringify(
        submitSettings(job, command.optsWithGlobals<SubmitOptions>()),
      );
      await runJob(job, args);
    });
}

function addSetting(setting: string, earlier: Record<string, string> = {}): Record<string, string> {
  const equals = setting.indexOf('=');
  if (equals < 1) throw new InvalidArgumentError('Expected KEY=VALUE.');
  return { ...earlier, [setting.slice(0, equals)]: setting.slice(equals + 1) };
}

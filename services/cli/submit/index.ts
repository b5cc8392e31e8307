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
    .option('--driver-memory <size>', 'how much memory the driver gets in cluster mode')
    .option('--files <paths>', "files for each container's working folder: PATH[#NAME],...")
    .option('--archives <paths>', "archives to unpack in each container's working folder: PATH[#NAME],...")
    .option('--node-archive <path>', 'a .tar.gz of Node.js, for nodes that have none')
    .option('--conf <key=value>', "a setting, under Spark's key; may be repeated", addSetting)
    .passThroughOptions()
    .action(async (job: string, args: string[], _options: unknown, command: Command) => {
      const [{ submitSettings }, { findJob, runJob }] = await Promise.all([
        import('./settings.ts'),
        import('./run-job.ts'),
      ]);
      const options = command.optsWithGlobals<SubmitOptions>();
      const path = findJob(job);
      process.env.MINIDOOP_SUBMIT = JSON.stringify(submitSettings(job, options));
      if (options.deployMode === 'cluster')
        return (await import('./cluster-mode.ts')).submitToCluster(path, args);
      await runJob(path, args, { isPrecompiled: false });
    });
}

function addSetting(setting: string, earlier: Record<string, string> = {}): Record<string, string> {
  const equals = setting.indexOf('=');
  if (equals < 1) throw new InvalidArgumentError('Expected KEY=VALUE.');
  return { ...earlier, [setting.slice(0, equals)]: setting.slice(equals + 1) };
}

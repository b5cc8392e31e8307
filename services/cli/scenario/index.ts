import { type Command, Option } from 'commander';
import { parseCount } from '../cluster/count.ts';

export function registerScenario(program: Command): void {
  const scenario = program.command('scenario').description('run failure drills that are written in YAML');

  scenario
    .command('run')
    .description('run each scenario on a throw-away cluster of its own')
    .argument('<files...>')
    .option('--sim', 'simulate the cluster, on virtual time')
    .option('--seed <number>', 'decides the bytes written, and with --sim all else too', parseCount, 1)
    .option('--junit <file>', 'also write the results as JUnit XML')
    .addOption(new Option('--processes', 'give each daemon an OS process of its own').conflicts('sim'))
    .action(async (files: string[], options) => (await import('./run.ts')).run(files, options));

  scenario
    .command('schema')
    .description("print a scenario's JSON Schema, for editors")
    .action(async () => {
      const { jsonSchema } = await import('../../simulator/scenario/scenario.ts');
      console.log(JSON.stringify(jsonSchema(), undefined, 2));
    });
}

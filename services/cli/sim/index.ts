import { type Command, InvalidArgumentError } from 'commander';
import { parseCount } from '../cluster/count.ts';

export type SeedRange = Readonly<{ first: number; last: number }>;

export function registerSim(program: Command): void {
  const sim = program.command('sim').description('run simulated clusters, on virtual time');

  sim
    .command('fuzz')
    .description('search for bugs: each seed is a cluster, a workload and faults')
    .requiredOption('--seeds <seeds>', 'such as 1..200, or 7,22,40..49', parseSeeds)
    .option('--nodes <count>', 'so many workers in every cluster', parseWorkers)
    .option('--json', 'print a line of JSON for each seed')
    .option('--out <dir>', "where the first failure's scenario file goes", '.')
    .option('--no-shrink', 'write no scenario file')
    .action(async (options) => (await import('./search.ts')).fuzz(options));

  sim
    .command('replay')
    .description('run one seed again, exactly as before')
    .argument('<seed>', 'a whole number', parseSeed)
    .option('--nodes <count>', 'as given to fuzz', parseWorkers)
    .option('--json', 'print a line of JSON')
    .option('--trace <file>', 'write every log line and message to this file')
    .option('--scenario <file>', "write the seed's whole scenario to this file")
    .action(async (seed: number, options) => (await import('./search.ts')).replay(seed, options));
}

function parseSeeds(text: string): SeedRange[] {
  return text.split(',').map((part) => {
    const [, from, to = from] = /^\s*(\d+)(?:\.\.(\d+))?\s*$/.exec(part) ?? [];
    if (!from || !to) throw new InvalidArgumentError('Expected seeds such as 1..200 or 7,22.');
    const [first, last] = [parseSeed(from), parseSeed(to)];
    if (first > last) throw new InvalidArgumentError(`${part.trim()} holds no seed.`);
    return { first, last };
  });
}

function parseSeed(text: string): number {
  const seed = parseCount(text);
  if (seed > 2 ** 32) throw new InvalidArgumentError(`A seed is at most ${2 ** 32}.`);
  return seed;
}

function parseWorkers(text: string): number {
  const count = parseCount(text);
  if (count < 2 || count > 100) throw new InvalidArgumentError('Expected 2 to 100.');
  return count;
}

import { readFile } from 'node:fs/promises';
import { parseHostsFile } from '../../../shared/config/hosts-file.ts';
import { integer, list } from '../../../shared/config/values.ts';
import { Balance } from '../../../shared/hdfs/moves/balance.ts';
import type { Move, Shelf } from '../../../shared/hdfs/moves/layout.ts';
import { Round } from '../../../shared/hdfs/moves/round.ts';
import { formatBytes } from '../../../shared/util/sizes.ts';
import { UsageError } from '../dfs/errors.ts';
import { formatDouble } from '../dfs/formats/java-numbers.ts';
import { formatStamp } from './java-format.ts';
import { awaitFreshReports, Exit, giveUp, makeMoves } from './moving.ts';
import { asksForHelp, reasonOf, type Tool, type ToolContext } from './tool.ts';

const USAGE = `Usage: hdfs balancer
\t[-policy <policy>]\tdatanode or blockpool, which are the same with one NameNode
\t[-threshold <threshold>]\thow far from the average a DataNode may be, in percent of its capacity
\t[-exclude [-f <hosts-file> | <comma-separated list of hosts>]]\tleave these DataNodes out
\t[-include [-f <hosts-file> | <comma-separated list of hosts>]]\tbalance only these DataNodes
\t[-idleiterations <idleiterations>]\thow many rounds in a row may move nothing, or -1 for no limit`;

const HEADING =
  'Time Stamp               Iteration#  Bytes Already Moved  Bytes Left To Move  Bytes Being Moved  NameNode';

type Options = { thresholdPercent: number; maxIdleRounds: number; include?: string[]; exclude?: string[] };

export const balancer: Tool = async (context, args) => {
  const { output, host } = context;
  if (asksForHelp(args)) {
    output.print(USAGE);
    return Exit.success;
  }
  const startMs = host.clock.monotonicMs();
  const exitCode = await parseOptions(args).then(
    (options) => balance(context, options).catch((error) => giveUp(context, error)),
    (error) => context.fail(-1, reasonOf(error), USAGE),
  );
  const took = formatDuration(Math.round(host.clock.monotonicMs() - startMs));
  output.print(`${formatStamp(host.clock.wallMs())} Balancing took ${took}`);
  return exitCode;
};

async function parseOptions(args: string[]): Promise<Options> {
  const options: Options = { thresholdPercent: 10, maxIdleRounds: 5 };
  for (let word = args.shift(); word !== undefined; word = args.shift()) {
    const value = (): string => {
      const next = args.shift();
      if (next === undefined) throw new UsageError(`${word} needs a value`);
      return next;
    };
    const name = word.toLowerCase();
    if (name === '-threshold') options.thresholdPercent = parseThreshold(value());
    else if (name === '-idleiterations') options.maxIdleRounds = integer(value());
    else if (name === '-policy') checkPolicy(value());
    else if (name === '-include') options.include = await parseHosts(value);
    else if (name === '-exclude') options.exclude = await parseHosts(value);
    else throw new UsageError(`minidoop's balancer does not support ${word}`);
  }
  if (options.include && options.exclude) {
    throw new UsageError('-exclude and -include options cannot be specified together.');
  }
  return options;
}

function parseThreshold(text: string): number {
  const percent = Number(text);
  if (percent >= 1 && percent <= 100) return percent;
  throw new UsageError(`Expecting a number in the range of [1.0, 100.0]: ${text}`);
}

function checkPolicy(name: string): void {
  if (!/^(datanode|blockpool)$/i.test(name)) throw new UsageError(`Illegal policy name: ${name}`);
}

async function parseHosts(nextValue: () => string): Promise<string[]> {
  const value = nextValue();
  if (value !== '-f') return list(value);
  return parseHostsFile(await readFile(nextValue()));
}

async function balance(context: ToolContext, options: Options): Promise<number> {
  const { host, output } = context;
  const fs = await context.hdfs();
  let moved: Move[] = [];
  let idleRounds = 0;
  output.print(HEADING);
  for (let iteration = 0; ; iteration++) {
    const round = await Round.start(host, fs);
    const shelves = round.layout.shelves.filter((shelf) => takesPart(shelf, options));
    const goal = new Balance(shelves, options.thresholdPercent / 100);
    const { bytesToMove } = goal;
    if (bytesToMove > 0) await round.plan(['/'], (plan) => goal.improve(plan));
    const { moves } = round;
    const isStuck = bytesToMove > 0 && moves.length === 0;
    if (isStuck) output.print('No block can be moved. Exiting...');

    const outcome = await makeMoves(context, round);
    moved = moved.concat(outcome.moved);
    const columns = [
      formatBytes(bytesOf(moved)).padStart(19),
      formatBytes(bytesToMove).padStart(18),
      formatBytes(bytesOf(moves)).padStart(17),
      `${moved.length}`.padStart(17),
    ];
    output.print(
      `${formatStamp(host.clock.wallMs())} ${`${iteration}`.padStart(10)}  ${columns.join('  ')}  ${fs.url}`,
    );

    if (isStuck) return Exit.noMoveBlock;
    if (bytesToMove === 0) break;
    idleRounds = outcome.moved.length > 0 ? 0 : idleRounds + 1;
    if (idleRounds > 0 && options.maxIdleRounds >= 0 && idleRounds >= options.maxIdleRounds) {
      output.print(`No block has been moved for ${idleRounds} iterations. Exiting...`);
      return Exit.noMoveProgress;
    }
    await awaitFreshReports(context);
  }
  output.print('The cluster is balanced. Exiting...');
  return Exit.success;
}

function takesPart({ node: { id } }: Shelf, { include, exclude = [] }: Options): boolean {
  const names = [id.hostName, id.ipAddr].flatMap((name) => [name, `${name}:${id.xferPort}`]);
  const isAmong = (hosts: readonly string[]): boolean => names.some((name) => hosts.includes(name));
  return include ? isAmong(include) : !isAmong(exclude);
}

function bytesOf(moves: readonly Move[]): number {
  return moves.reduce((total, { sizeBytes }) => total + sizeBytes, 0);
}

/** `6.02 seconds` */
function formatDuration(elapsedMs: number): string {
  const units = Object.entries({ hours: 3_600_000, minutes: 60_000, seconds: 1000 });
  const [unit, unitMs] = units.find(([, ms]) => elapsedMs >= ms) ?? ['milliseconds', 1];
  return `${formatDouble(elapsedMs / unitMs)} ${unit}`;
}

import { readFile } from 'node:fs/promises';
import { setting } from '../../../shared/config/configuration.ts';
import { integer } from '../../../shared/config/values.ts';
import type { HdfsClient } from '../../../shared/hdfs/index.ts';
import { Round } from '../../../shared/hdfs/moves/round.ts';
import { satisfyPolicy } from '../../../shared/hdfs/moves/satisfy-policy.ts';
import { parsePath } from '../../../shared/hdfs/path.ts';
import { policyWithId, wantedTypes } from '../../../shared/hdfs/storage-policy.ts';
import { FileNotFoundException } from '../../../shared/protocol/exceptions.ts';
import { decodeText } from '../../../shared/util/text.ts';
import { UsageError } from '../dfs/errors.ts';
import { formatStamp } from './java-format.ts';
import { awaitFreshReports, Exit, giveUp, makeMoves } from './moving.ts';
import { asksForHelp, type Tool, type ToolContext } from './tool.ts';

const USAGE = `Usage: hdfs mover [-p <files/dirs> | -f <local file>]
\t-p <files/dirs>\tthe files and directories to work on; the default is /
\t-f <local file>\ta file that names them, one on each line`;

const maxRetries = setting('dfs.mover.retry.max.attempts', integer, '10');

export const mover: Tool = async (context, args) => {
  const { output, host } = context;
  if (asksForHelp(args)) {
    output.print(USAGE);
    return Exit.success;
  }
  const startMs = host.clock.monotonicMs();
  try {
    const paths = await parsePaths(args);
    const fs = await context.hdfs(paths[0]);
    for (const path of paths) {
      if (!(await fs.exists(path))) throw FileNotFoundException(`File does not exist: ${path}`);
    }
    return await migrate(
      context,
      fs,
      paths.map((path) => fs.resolve(path)),
    );
  } catch (error) {
    return giveUp(context, error);
  } finally {
    const took = formatDuration(host.clock.monotonicMs() - startMs);
    output.print(`${formatStamp(host.clock.wallMs())} Mover took ${took}`);
  }
};

async function parsePaths(args: readonly string[]): Promise<string[]> {
  const [flag, ...values] = args;
  if (flag === undefined) return ['/'];
  const [first] = values;
  if (first === undefined || !(flag === '-p' || (flag === '-f' && values.length === 1))) {
    throw new UsageError(`Expected -p <files/dirs> or -f <local file>, not ${args.join(' ')}`);
  }
  const paths = flag === '-p' ? values : await readLines(first);
  const relative = paths.find((path) => !parsePath(path).path.startsWith('/'));
  if (relative !== undefined) throw new UsageError(`The path ${relative} is not absolute`);
  return paths;
}

async function migrate(context: ToolContext, fs: HdfsClient, paths: readonly string[]): Promise<number> {
  const { host, config, output, fail } = context;
  for (let retries = 0; ; retries++) {
    const round = await Round.start(host, fs);
    let isStuck = false;
    await round.plan(paths, (plan, { storagePolicy, replication }) => {
      const wanted = wantedTypes(policyWithId(storagePolicy), replication);
      if (!satisfyPolicy(plan, wanted, round.layout.shelves)) isStuck = true;
    });
    const { failures } = await makeMoves(context, round);
    if (failures.length === 0) {
      if (isStuck) return fail(Exit.noMoveBlock, "Some blocks can't be moved. Exiting...");
      output.print('Mover Successful: all blocks satisfy the specified storage policy. Exiting...');
      return Exit.success;
    }
    if (retries >= config.get(maxRetries)) {
      return fail(Exit.noMoveProgress, `Failed to move some blocks after ${retries} retries. Exiting...`);
    }
    await awaitFreshReports(context);
  }
}

/** `2mins, 5sec` */
function formatDuration(elapsedMs: number): string {
  const seconds = Math.floor(elapsedMs / 1000);
  const larger = Object.entries({ hrs: Math.floor(seconds / 3600), mins: Math.floor(seconds / 60) % 60 });
  const parts = larger.filter(([, count]) => count > 0).map(([unit, count]) => `${count}${unit}`);
  return [...parts, `${seconds % 60}sec`].join(', ');
}

async function readLines(localFile: string): Promise<string[]> {
  const text = decodeText(await readFile(localFile));
  return text.split(/\r?\n/).filter((line) => line.trim() !== '');
}

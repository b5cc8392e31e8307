// What the mover and the balancer have in common.
import { setting } from '../../../shared/config/configuration.ts';
import { durationMs } from '../../../shared/config/values.ts';
import type { Outcome, Round } from '../../../shared/hdfs/moves/round.ts';
import { sleep } from '../../../shared/host/time.ts';
import { UsageError } from '../dfs/errors.ts';
import { describeError, type ToolContext } from './tool.ts';

export const Exit = {
  success: 0,
  noMoveBlock: -2,
  noMoveProgress: -3,
  ioException: -4,
  illegalArguments: -5,
} as const;

const heartbeatIntervalMs = setting('dfs.heartbeat.interval', durationMs('s'), '3');

export async function makeMoves({ output }: ToolContext, round: Round): Promise<Outcome> {
  const outcome = await round.run();
  for (const failure of outcome.failures) output.warn(`${failure}\n`);
  return outcome;
}

/** The NameNode learns how full a DataNode is from its heartbeats. */
export function awaitFreshReports({ host, config, output }: ToolContext): Promise<void> {
  output.flush();
  return sleep(host.clock, 2 * config.get(heartbeatIntervalMs));
}

export function giveUp({ output }: ToolContext, error: unknown): number {
  output.print(`${describeError(error)}.  Exiting ...`);
  return error instanceof UsageError ? Exit.illegalArguments : Exit.ioException;
}

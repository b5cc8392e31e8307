import type { Logger } from '../../../shared/host/host.ts';
import { inThisProcess } from '../local-process.ts';
import type { Launch } from '../node-process.ts';
import { Refusal } from '../refusal.ts';
import type { Shape } from '../topology.ts';
import type { Machine } from './machine.ts';
import { startersWithWeb } from './starters.ts';
import { workerIdentity } from './worker-identity.ts';

export type Layout = Readonly<{
  /** Gives each daemon an OS process of its own. Containers always have theirs. */
  processes?: boolean;
}>;

/** Each takes two Node.js processes, so many more would exhaust a laptop's memory. */
const MAX_NODES_AS_PROCESSES = 50;

/** Refuses what this machine can't run. It must not be stored either, or the folder would never start again. */
export function checkRoomFor({ nodes, removed = [] }: Shape, { processes }: Layout): void {
  workerIdentity(nodes + removed.length);
  if (!processes || nodes <= MAX_NODES_AS_PROCESSES) return;
  throw new Refusal(
    'conflict',
    `With a process a daemon, a cluster can have at most ${MAX_NODES_AS_PROCESSES} nodes`,
  );
}

export async function launcherFor({ processes }: Layout, machine: Machine, log: Logger): Promise<Launch> {
  if (processes) return (await import('./processes/child.ts')).inChildProcesses(machine.options, log);
  return inThisProcess((plan) => machine.boot(plan), startersWithWeb);
}

import { parseArguments, takeInteger } from '../arguments.ts';
import { UsageError } from '../errors.ts';
import { hdfsOf } from '../file-system.ts';
import type { Item } from '../item.ts';
import type { Shell } from '../shell.ts';
import { waitUntil } from '../wait.ts';
import { walk } from '../walk.ts';

const MOST_REPLICAS = 0x7fff;
const DOT_EVERY_MS = 10_000;

export async function setrep(shell: Shell, args: readonly string[]): Promise<void> {
  const { flags, operands } = parseArguments(args, { flags: ['R', 'w'], least: 2 });
  const replication = takeInteger(
    shell,
    operands,
    'Illegal replication, a positive integer expected',
    MOST_REPLICAS,
  );
  if (replication < 1) throw new UsageError('replication must be >= 1');
  const files = await walk(
    shell,
    operands,
    async (item, out) => {
      if (item.status.isDirectory) return [];
      if (!(await hdfsOf(item, 'replication').setReplication(item.path, replication))) {
        throw new Error(`Could not set replication for: ${item.label}`);
      }
      out.print(`Replication ${replication} set: ${item.label}`);
      return [item];
    },
    { recursive: true },
  );
  if (flags.w) for (const file of files.flat()) await waitForReplicas(shell, file, replication);
}

async function waitForReplicas(shell: Shell, file: Item, replication: number): Promise<void> {
  const { output, environment } = shell;
  let hasWarned = false;
  let nextDotMs = 0;
  output.print(`Waiting for ${file.label} ...`, '');
  await waitUntil(shell, async () => {
    const blocks = await hdfsOf(file, 'replication').blockLocations(file.path);
    const unsettled = blocks.find(({ replicas }) => replicas.length !== replication);
    if (!unsettled) return true;
    if (!hasWarned && unsettled.replicas.length > replication) {
      output.print('\nWARNING: the waiting time may be long for DECREASING the number of replications.');
      hasWarned = true;
    }
    const nowMs = environment.host.clock.monotonicMs();
    if (nowMs >= nextDotMs) {
      output.print('.', '');
      nextDotMs = nowMs + DOT_EVERY_MS;
    }
    return false;
  });
  output.print(' done');
}

import { parseArguments } from '../arguments.ts';
import {
  checkDestination,
  refuseTargetInsideSource,
  remoteDestination,
  takeDestination,
  targetOf,
} from '../destination.ts';
import { PathError, Reason } from '../errors.ts';
import { type ExistingItem, existing, type Item } from '../item.ts';
import { OrderedTasks } from '../ordered-tasks.ts';
import type { Shell } from '../shell.ts';
import { CALLS_AT_ONCE } from '../walk.ts';

export async function mv(shell: Shell, args: readonly string[]): Promise<void> {
  const { operands } = parseArguments(args, { least: 2 });
  const destination = await remoteDestination(shell, takeDestination(operands));
  const sources = await shell.expand(operands);
  await checkDestination(destination, sources.length, false);
  const tasks = new OrderedTasks(CALLS_AT_ONCE, (error) => shell.report(error));
  for (const item of sources) {
    await tasks.attempt(() => {
      const source = existing(item);
      const target = targetOf(source.status.name, destination);
      return tasks.start([source.path, target.path], () => move(source, target));
    });
  }
  await tasks.settled();
}

async function move(source: ExistingItem, target: Item): Promise<void> {
  refuseTargetInsideSource(source, target);
  if (source.fs !== target.fs) throw new PathError(source.label, 'Does not match target filesystem');
  if (await target.fs.stat(target.path)) throw new PathError(target.label, Reason.exists);
  if (!(await target.fs.move(source.path, target.path))) throw new PathError(source.label, Reason.unknown);
}

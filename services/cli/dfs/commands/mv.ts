import { parseArguments } from '../arguments.ts';
import {
  checkDestination,
  refuseTargetInsideSource,
  remoteDestination,
  takeDestination,
  targetOf,
} from '../destination.ts';
import { PathError, Reason } from '../errors.ts';
import { existing } from '../item.ts';
import type { Shell } from '../shell.ts';

export async function mv(shell: Shell, args: readonly string[]): Promise<void> {
  const { operands } = parseArguments(args, { least: 2 });
  const destination = await remoteDestination(shell, takeDestination(operands));
  const sources = await shell.expand(operands);
  await checkDestination(destination, sources.length, false);
  await shell.forEach(sources, async (item) => {
    const source = existing(item);
    const target = targetOf(source.status.name, destination);
    refuseTargetInsideSource(source, target);
    if (source.fs !== target.fs) throw new PathError(source.label, 'Does not match target filesystem');
    if (await target.fs.stat(target.path)) throw new PathError(target.label, Reason.exists);
    if (!(await target.fs.move(source.path, target.path))) throw new PathError(source.label, Reason.unknown);
  });
}

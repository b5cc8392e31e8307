import { childPath } from '../../../../shared/hdfs/path.ts';
import { parseArguments } from '../arguments.ts';
import type { FileSystem } from '../file-system.ts';
import { formatTime, localTimeMs } from '../format.ts';
import type { Shell } from '../shell.ts';
import { trashIntervalMs, trashLogLine } from '../trash.ts';

/** yyMMddHHmm, and mostly ss. */
const CHECKPOINT_NAME = /^(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)?/;

export async function expunge(shell: Shell, args: readonly string[]): Promise<void> {
  const { flags, options } = parseArguments(args, { flags: ['immediate'], options: ['fs'], most: 2 });
  const fs = await shell.fileSystems.of(options.fs || '/');
  if (!(await fs.stat(fs.trash.root))) return;
  if (flags.immediate) {
    await makeCheckpoint(shell, fs);
    await deleteCheckpoints(shell, fs, Number.POSITIVE_INFINITY);
  } else {
    await deleteCheckpoints(shell, fs, Date.now() - (await trashIntervalMs(shell, fs)));
    await makeCheckpoint(shell, fs);
  }
}

async function makeCheckpoint({ output }: Shell, fs: FileSystem): Promise<void> {
  const { root, current } = fs.trash;
  if (!(await fs.stat(current))) return;
  const stem = childPath(root, formatTime(Date.now()).replace(/^\d\d|,.*|\D/g, ''));
  let checkpoint = stem;
  for (let attempt = 1; await fs.stat(checkpoint); attempt++) checkpoint = `${stem}-${attempt}`;
  await fs.rename(current, checkpoint);
  output.warn(trashLogLine(`Created trash checkpoint: ${checkpoint}`));
}

async function deleteCheckpoints({ output }: Shell, fs: FileSystem, beforeMs: number): Promise<void> {
  for (const { name, path } of await fs.list(fs.trash.root)) {
    if (path === fs.trash.current) continue;
    const [, year, ...rest] = CHECKPOINT_NAME.exec(name) ?? [];
    if (year === undefined) {
      output.warn(trashLogLine(`Unexpected item in trash: ${path}. Ignoring.`, 'WARN'));
    } else if (localTimeMs([`20${year}`, ...rest]) < beforeMs) {
      await fs.delete(path, { recursive: true });
      output.warn(trashLogLine(`Deleted trash checkpoint: ${path}`));
    }
  }
}

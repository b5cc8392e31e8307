import { posix } from 'node:path';
import type { Clock } from '../host/host.ts';
import { FileNotFoundException, IOException } from '../protocol/exceptions.ts';
import { asError } from '../util/errors.ts';
import { childPath, isWithin, qualified } from './path.ts';
import type { FileStatus } from './types.ts';

export interface TrashedTree {
  readonly url: string;
  readonly homeDirectory: string;
  resolve(path: string): string;
  stat(path: string): Promise<FileStatus | undefined>;
  mkdirs(path: string, options: { mode: number }): Promise<void>;
  rename(from: string, to: string, options: { toTrash: boolean }): Promise<void>;
}

/** One user's trash. Only a NameNode that has `fs.trash.interval` set empties it. */
export class Trash {
  /** `/user/NAME/.Trash` */
  readonly root: string;
  /** Holds what has arrived since the last checkpoint, each under its old path. */
  readonly current: string;

  constructor(
    private readonly tree: TrashedTree,
    private readonly clock: Clock,
  ) {
    this.root = childPath(tree.homeDirectory, '.Trash');
    this.current = childPath(this.root, 'Current');
  }

  /** Resolves to the new path. What is in the trash already stays where it is, and gives undefined. */
  async add(path: string): Promise<string | undefined> {
    const { tree } = this;
    const source = tree.resolve(path);
    const sourceUrl = qualified(tree, source);
    if (!(await tree.stat(source))) throw FileNotFoundException(`File does not exist: ${sourceUrl}`);
    if (isWithin(this.root, source)) return undefined;
    if (isWithin(source, this.root)) {
      throw IOException(`Cannot move "${sourceUrl}" to the trash, as it contains the trash`);
    }
    let target = this.current + source;
    try {
      target = await this.#freePath(target);
      await tree.mkdirs(posix.dirname(target), { mode: 0o700 });
      await tree.rename(source, target, { toTrash: true });
      return target;
    } catch (cause) {
      const move = `${sourceUrl} to trash ${qualified(tree, target)}`;
      throw Object.assign(IOException(`Failed to move ${move}: ${asError(cause).message}`), { cause });
    }
  }

  /** Where something that was trashed earlier is in the way, the name gets the time added to it. */
  async #freePath(wanted: string): Promise<string> {
    const [, ...names] = wanted.split('/');
    let path = '/';
    for (const [depth, name] of names.entries()) {
      const status = await this.tree.stat(childPath(path, name));
      const isInTheWay = status && (!status.isDirectory || depth === names.length - 1);
      path = childPath(path, isInTheWay ? `${name}${Math.floor(this.clock.wallMs())}` : name);
    }
    return path;
  }
}

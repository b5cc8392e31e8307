import type { CreateOptions } from '../../../shared/hdfs/index.ts';
import { writeChecksumFile } from './checksum-file.ts';
import { checkDestination, refuseTargetInsideSource, targetOf } from './destination.ts';
import { PathError, Reason } from './errors.ts';
import {
  child,
  children,
  type ExistingItem,
  existing,
  type Item,
  requireDirectory,
  withStatus,
} from './item.ts';
import { OrderedTasks } from './ordered-tasks.ts';
import { type Attribute, preserve } from './preserve.ts';
import { Progress } from './progress.ts';
import type { Shell } from './shell.ts';

const TEMPORARY_SUFFIX = '._COPYING_';

export type CopyOptions = Readonly<{
  filesAtOnce: number;
  overwrite?: boolean;
  preserve?: readonly Attribute[];
  /** Deletes each source once it has been copied. */
  removeSources?: boolean;
  /** Without it, a file gets its name only when it is whole. */
  direct?: boolean;
  verifyChecksums?: boolean;
  /** For a local target. */
  writeChecksums?: boolean;
  create?: CreateOptions;
}>;

/** Copies files and trees between any two file systems, many files at once. */
export class Copier {
  readonly #tasks: OrderedTasks;
  readonly #progress: Progress;

  constructor(
    shell: Shell,
    private readonly options: CopyOptions,
  ) {
    this.#tasks = new OrderedTasks(options.filesAtOnce, (error) => shell.report(error));
    this.#progress = new Progress(shell);
  }

  async copyAll(sources: readonly Item[], destination: Item): Promise<void> {
    await checkDestination(destination, sources.length, this.options.overwrite ?? false);
    await this.#progress.expect(sources);
    for (const item of sources) {
      await this.#tasks.attempt(() => {
        const source = existing(item);
        const target = targetOf(source.status.name, destination);
        refuseTargetInsideSource(source, target);
        return this.#copy(source, target, false);
      });
    }
    await this.#tasks.settled();
  }

  /** `target` must have its status. */
  async copyStream(open: () => Promise<AsyncIterable<Buffer>>, target: Item): Promise<void> {
    const { overwrite = false, direct, create, writeChecksums } = this.options;
    const { fs, path, status } = target;
    if (status && (status.isDirectory || !overwrite)) throw new PathError(target.label, Reason.exists);
    const content = this.#progress.counting(await open());
    if (direct) {
      await fs.writeFile(path, content, create);
      return writeChecksums ? writeChecksumFile(path) : undefined;
    }
    const temporary = path + TEMPORARY_SUFFIX;
    try {
      await fs.writeFile(temporary, content, create);
      if (writeChecksums) await writeChecksumFile(temporary);
      await fs.rename(temporary, path, { overwrite });
    } catch (error) {
      // The first failure is the one to report.
      await fs.delete(temporary).catch(() => {});
      throw error;
    }
  }

  /** Resolves when all of the files have been started. `isNew` saves asking whether the target exists. */
  async #copy(source: ExistingItem, target: Item, isNew: boolean): Promise<void> {
    // One file's temporary name may be another file's real name.
    const key = target.path.replaceAll(TEMPORARY_SUFFIX, '');
    const lookUpTarget = async (): Promise<Item> => (isNew ? target : withStatus(target));
    if (source.status.isDirectory) {
      await this.#tasks.idle(key);
      await this.#copyDirectory(source, await lookUpTarget());
    } else {
      await this.#tasks.start([key], async () => this.#copyFile(source, await lookUpTarget()));
    }
  }

  async #copyDirectory(source: ExistingItem, target: Item): Promise<void> {
    // As with mv, and unlike a copy, a directory is never merged into another.
    if (this.options.removeSources && target.status?.isDirectory)
      throw new PathError(target.label, Reason.exists);
    if (target.status) requireDirectory(target);
    else await target.fs.mkdirs(target.path);
    for (const entry of await children(source)) {
      await this.#tasks.attempt(() => this.#copy(entry, child(target, entry.status.name), !target.status));
    }
    if (!this.options.preserve && !this.options.removeSources) return;
    // Each entry that arrives changes the directory's time.
    await this.#tasks.settled();
    await this.#finish(source, target);
  }

  async #copyFile(source: ExistingItem, target: Item): Promise<void> {
    const { verifyChecksums, direct, overwrite } = this.options;
    // Creating the target would destroy the source before it was read.
    if (direct && overwrite && source.fs === target.fs && source.path === target.path) {
      throw new PathError(source.label, 'are identical', target.label);
    }
    await this.copyStream(
      async () => (await source.fs.open(source.path, { verifyChecksums })).chunks(),
      target,
    );
    await this.#finish(source, target);
  }

  async #finish(source: ExistingItem, target: Item): Promise<void> {
    await preserve(this.options.preserve ?? [], source, target);
    // Between a file and itself, the copy is the only one left.
    const isTheCopy = source.fs === target.fs && source.path === target.path;
    if (this.options.removeSources && !isTheCopy) await source.fs.delete(source.path);
  }
}

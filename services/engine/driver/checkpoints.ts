import { posix } from 'node:path';
import { type Dataset, type Source, wholeAncestry } from '../dataset.ts';
import { itemAt, transformed } from '../rdd/dataset.ts';
import type { Checkpointer, Engine } from '../rdd/engine.ts';

/** A reliable checkpoint has a folder on HDFS. A local one has none, and lives on the executors. */
type Request = { readonly folder: string | undefined; writing?: Promise<void> };

/**
 * Checkpoints that have been asked for. Each is written before the first job that needs its dataset, and that job
 * then reads it, so nothing is computed twice.
 */
export class Checkpoints implements Checkpointer {
  root: string | undefined;
  readonly #requests = new Map<Dataset, Request>();
  readonly #written = new WeakMap<Dataset, Request>();

  /** `run` is the engine's, but for its look at checkpoints. */
  constructor(
    private readonly engine: Engine,
    private readonly run: Engine['run'],
  ) {}

  request(dataset: Dataset, root: string | undefined): void {
    if (this.#requests.has(dataset) || this.#written.has(dataset)) return;
    this.#requests.set(dataset, { folder: root && posix.join(root, `rdd-${dataset.id}`) });
  }

  writtenFor(dataset: Dataset): Readonly<{ folder: string | undefined }> | undefined {
    return this.#written.get(dataset);
  }

  /** Oldest first, so that each is computed from the ones before it. */
  async writeAllBehind(last: Dataset): Promise<void> {
    if (this.#requests.size === 0) return;
    const due = [...wholeAncestry(last)].filter((dataset) => this.#requests.has(dataset));
    for (const dataset of due.sort((a, b) => a.id - b.id)) {
      const request = this.#requests.get(dataset);
      if (!request) continue;
      request.writing ??= this.#write(dataset, request).finally(() => {
        request.writing = undefined;
      });
      await request.writing;
    }
  }

  async #write(dataset: Dataset, request: Request): Promise<void> {
    dataset.origin = await (request.folder ? this.#save(dataset, request.folder) : this.#store(dataset));
    this.#requests.delete(dataset);
    this.#written.set(dataset, request);
  }

  async #save(dataset: Dataset, folder: string): Promise<Source> {
    const { engine } = this;
    await engine.hdfs.mkdirs(folder);
    const saved = transformed(engine, 'checkpoint', dataset, { kind: 'save', format: 'records', folder });
    const paths = (await this.run('checkpoint', saved)) as string[];
    return {
      kind: 'source',
      recipeOf: (partition) => ({ kind: 'saved', path: itemAt(paths, partition) }),
      hostsOf: () => [],
    };
  }

  async #store(dataset: Dataset): Promise<Source> {
    const { engine } = this;
    dataset.storage = { memory: true, copies: 1, ...dataset.storage, disk: true };
    await this.run(
      'localCheckpoint',
      transformed(engine, 'localCheckpoint', dataset, { kind: 'limit', count: 0 }),
    );
    const reason =
      `The local checkpoint of RDD ${dataset.id} is gone: its executor was lost, or it was unpersisted. ` +
      'checkpoint() keeps one on HDFS.';
    return { kind: 'source', recipeOf: () => ({ kind: 'lost', reason }), hostsOf: () => [] };
  }
}

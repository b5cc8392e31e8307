import { posix } from 'node:path';
import { type Dataset, type Source, wholeAncestry } from '../dataset.ts';
import { itemAt, transformed } from '../rdd/dataset.ts';
import type { Checkpointer, Engine } from '../rdd/engine.ts';
import { Once } from '../rdd/once.ts';
import { writePartitions } from '../rdd/text-output.ts';

/** A reliable checkpoint has a folder on HDFS. A local one has none, and lives on the executors. */
type Request = Readonly<{ folder: string | undefined; writing: Once<void> }>;

/**
 * Checkpoints that have been asked for. Each is written before the first job that needs its dataset, and that job
 * then reads it, so nothing is computed twice.
 */
export class Checkpoints implements Checkpointer {
  root: string | undefined;
  readonly #requests = new Map<Dataset, Request>();
  readonly #written = new WeakMap<Dataset, Request>();

  /** `pin` keeps the partitions that a dataset has in memory already from being dropped. */
  constructor(private readonly pin: (datasetId: number) => void) {}

  request(dataset: Dataset, root: string | undefined): void {
    if (this.#requests.has(dataset) || this.#written.has(dataset)) return;
    this.#requests.set(dataset, {
      folder: root && posix.join(root, `rdd-${dataset.id}`),
      writing: new Once(),
    });
  }

  writtenFor(dataset: Dataset): Request | undefined {
    return this.#written.get(dataset);
  }

  /** Oldest first, so that each is computed from the ones before it. `engine` must not look for checkpoints itself. */
  async writeAllBehind(engine: Engine, last: Dataset): Promise<void> {
    if (this.#requests.size === 0) return;
    const due = [...wholeAncestry(last)].filter((dataset) => this.#requests.has(dataset));
    for (const dataset of due.sort((a, b) => a.id - b.id)) {
      const request = this.#requests.get(dataset);
      await request?.writing.get(async () => {
        if (!request.folder) this.pin(dataset.id);
        dataset.origin = await (request.folder
          ? save(engine, dataset, request.folder)
          : store(engine, dataset));
        this.#requests.delete(dataset);
        this.#written.set(dataset, request);
      });
    }
  }
}

async function save(engine: Engine, dataset: Dataset, folder: string): Promise<Source> {
  await engine.hdfs.mkdirs(folder);
  const paths = await writePartitions(engine, 'checkpoint', dataset, {
    kind: 'save',
    format: 'records',
    folder,
  });
  return {
    kind: 'source',
    recipeOf: (partition) => ({ kind: 'saved', path: itemAt(paths, partition) }),
    hostsOf: () => [],
  };
}

async function store(engine: Engine, dataset: Dataset): Promise<Source> {
  dataset.storage = { memory: true, copies: 1, ...dataset.storage, disk: true };
  // A partition is stored whole, however little of it is read.
  await engine.run(
    'localCheckpoint',
    transformed(engine, 'localCheckpoint', dataset, { kind: 'limit', count: 0 }),
  );
  const reason =
    `The local checkpoint of RDD ${dataset.id} is gone: its executor was lost, or it was unpersisted. ` +
    'checkpoint() keeps one on HDFS.';
  return { kind: 'source', recipeOf: () => ({ kind: 'lost', reason }), hostsOf: () => [] };
}

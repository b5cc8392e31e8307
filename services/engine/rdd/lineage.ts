import type { Dataset } from '../dataset.ts';
import type { Engine } from './engine.ts';

/** An RDD's dataset, which is worked out when an action first needs it: that may list files, or run a job. */
export class Lineage {
  #dataset: Promise<Dataset> | undefined;
  #known: Dataset | undefined;
  readonly #amendments: ((dataset: Dataset) => void)[] = [];

  constructor(
    readonly engine: Engine,
    private describe: () => Dataset | Promise<Dataset>,
  ) {}

  derive(change: (dataset: Dataset) => Dataset | Promise<Dataset>): Lineage {
    return new Lineage(this.engine, () => this.resolve().then(change));
  }

  deriveWith(
    others: readonly Lineage[],
    change: (parents: readonly Dataset[]) => Dataset | Promise<Dataset>,
  ): Lineage {
    if (others.some(({ engine }) => engine !== this.engine)) {
      throw new TypeError('RDDs of different contexts cannot be combined');
    }
    return new Lineage(this.engine, () =>
      Promise.all([this, ...others].map((parent) => parent.resolve())).then(change),
    );
  }

  /** The dataset, if an action has needed it. */
  get known(): Dataset | undefined {
    return this.#known;
  }

  /** Changes the dataset itself: now, or as soon as it is known. */
  amend(change: (dataset: Dataset) => void): void {
    if (this.#known) change(this.#known);
    else this.#amendments.push(change);
  }

  act<R>(action: (dataset: Dataset) => R | Promise<R>): Promise<R> {
    return this.engine.perform(() => this.resolve().then(action));
  }

  /** Once only, so that later jobs see the same files and reuse shuffles. A failure is not remembered. */
  resolve(): Promise<Dataset> {
    // Starting from a promise keeps a long lineage off the call stack.
    this.#dataset ??= Promise.resolve()
      .then(this.describe)
      .then((dataset) => this.#learn(dataset))
      .catch((error) => {
        this.#dataset = undefined;
        throw error;
      });
    return this.#dataset;
  }

  #learn(dataset: Dataset): Dataset {
    this.#known = dataset;
    // The description holds the parents, which a checkpoint must be able to let go of.
    this.describe = () => dataset;
    for (const change of this.#amendments.splice(0)) change(dataset);
    return dataset;
  }
}

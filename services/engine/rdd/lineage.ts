import type { Dataset } from '../dataset.ts';
import type { Engine, Session } from './engine.ts';
import { Once } from './once.ts';

export type Derived = Dataset | Promise<Dataset>;

/** An RDD's dataset, which is worked out when an action first needs it: that may list files, or run a job. */
export class Lineage {
  readonly #dataset = new Once<Dataset>();
  readonly #amendments: ((dataset: Dataset) => void)[] = [];
  #known: Dataset | undefined;

  constructor(
    readonly session: Session,
    private describe: (engine: Engine) => Derived,
  ) {}

  /** The dataset, if an action has needed it. */
  get known(): Dataset | undefined {
    return this.#known;
  }

  derive(change: (engine: Engine, dataset: Dataset) => Derived): Lineage {
    return new Lineage(this.session, async (engine) => change(engine, await this.resolve(engine)));
  }

  deriveWith(
    others: readonly Lineage[],
    change: (engine: Engine, parents: readonly Dataset[]) => Derived,
  ): Lineage {
    if (others.some(({ session }) => session !== this.session)) {
      throw new TypeError('RDDs of different contexts cannot be combined');
    }
    return new Lineage(this.session, async (engine) =>
      change(engine, await Promise.all([this, ...others].map((parent) => parent.resolve(engine)))),
    );
  }

  /** Changes the dataset itself: now, or as soon as it is known. */
  amend(change: (dataset: Dataset) => void): void {
    if (this.#known) change(this.#known);
    else this.#amendments.push(change);
  }

  /** Once only, so that later jobs see the same files and reuse shuffles. */
  resolve(engine: Engine): Promise<Dataset> {
    return this.#dataset.get(async () => {
      const dataset = await this.describe(engine);
      this.#known = dataset;
      // The description holds the parents, which a checkpoint must be able to let go of.
      this.describe = () => dataset;
      for (const change of this.#amendments.splice(0)) change(dataset);
      return dataset;
    });
  }
}

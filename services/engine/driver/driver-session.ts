import type { Random } from '../../../shared/host/host.ts';
import type { CodePacker } from '../code.ts';
import { type Dataset, narrowAncestry, type Stage } from '../dataset.ts';
import { JobCancelledError, JobError } from '../errors.ts';
import type { Partitioner, StagePlan } from '../plan.ts';
import { withinPayloadLimit } from '../protocol.ts';
import type { Engine, Session } from '../rdd/engine.ts';
import { decodeRecords, gather } from '../records/codec.ts';
import type { Job } from '../scheduler/types.ts';
import { Checkpoints } from './checkpoints.ts';
import { Cleaner } from './cleaner.ts';
import type { JobRunner } from './job-runner.ts';
import type { Keeper } from './keeper.ts';

export type SessionSetup = Pick<Engine, 'hdfs' | 'settings' | 'expectRead'> &
  Readonly<{ applicationId: string; random: Random; keeper: Keeper; packer: CodePacker; runner: JobRunner }>;

type Action = {
  readonly group: string | undefined;
  readonly jobs: Set<Job>;
  /** Why it may start no more jobs. */
  stoppedBy?: JobError;
};

/** The user's actions, and the jobs that each of them runs. */
export class DriverSession implements Session {
  readonly checkpoints = new Checkpoints((id) => this.setup.runner.executors.tellAll({ pinDataset: id }));
  /** The group of the actions that start from now on. */
  jobGroup: string | undefined;
  readonly #actions = new Map<Action, Promise<unknown>>();
  readonly #cleaner: Cleaner;
  #closedBy: JobError | undefined;
  #nextStageId = 0;
  #nextDatasetId = 0;

  constructor(private readonly setup: SessionSetup) {
    this.#cleaner = new Cleaner(setup.keeper, setup.runner);
  }

  async perform<T>(body: (engine: Engine) => Promise<T>): Promise<T> {
    if (this.#closedBy) throw this.#closedBy;
    const action: Action = { group: this.jobGroup, jobs: new Set() };
    const work = this.setup.keeper.hold(body(this.#engineFor(action)));
    this.#actions.set(action, work);
    return work.finally(() => this.#actions.delete(action));
  }

  unpersist(dataset: Dataset): void {
    dataset.storage = undefined;
    this.setup.runner.unpersist(dataset.id);
  }

  randomSeed(): number {
    return this.setup.random.bytes(4).readUInt32BE();
  }

  uniqueName(): string {
    return `${this.setup.applicationId}-${this.setup.random.bytes(8).toString('hex')}`;
  }

  /** Without a group, all actions. */
  cancel(group?: string): void {
    const error = new JobCancelledError(
      group === undefined ? 'All jobs were cancelled' : `The job group ${group} was cancelled`,
    );
    for (const action of this.#actions.keys()) {
      if (group === undefined || action.group === group) this.#stop(action, error);
    }
  }

  /** Resolves once the stopped actions have removed their unfinished output. */
  async close(reason: string): Promise<void> {
    this.#closedBy = new JobError(reason);
    this.#cleaner.close();
    for (const action of this.#actions.keys()) this.#stop(action, this.#closedBy);
    await Promise.allSettled(this.#actions.values());
  }

  #stop(action: Action, error: JobError): void {
    action.stoppedBy ??= error;
    for (const job of action.jobs) this.setup.runner.cancel(job, error);
  }

  #engineFor(action: Action): Engine {
    const { hdfs, settings, expectRead } = this.setup;
    const plain: Engine = {
      hdfs,
      settings,
      expectRead,
      uniqueName: () => this.uniqueName(),
      nextDatasetId: () => this.#nextDatasetId++,
      stage: (name, dataset, partitioner) => this.#stage(name, dataset, partitioner),
      run: (name, dataset, only) => this.#run(action, name, dataset, only),
    };
    return {
      ...plain,
      run: async (name, dataset, only) => {
        await this.checkpoints.writeAllBehind(plain, dataset);
        return plain.run(name, dataset, only);
      },
    };
  }

  #stage(name: string, dataset: Dataset, partitioner?: Partitioner): Stage {
    const ancestry = [...narrowAncestry(dataset)];
    for (const ancestor of ancestry) if (ancestor.storage) this.#cleaner.watchPersisted(ancestor);
    const operators = ancestry.flatMap(({ id, origin }) =>
      origin.kind === 'derived' ? [[id, origin.operator] as const] : [],
    );
    const plan = withinPayloadLimit(
      this.setup.packer.pack({ operators, partitioner } satisfies StagePlan),
      `The code of ${name}, with the variables that it uses,`,
      'Broadcast large data.',
    );
    const stage = { info: { id: this.#nextStageId++, name }, dataset, plan };
    if (partitioner) this.#cleaner.watchShuffle(stage);
    return stage;
  }

  async #run(action: Action, name: string, dataset: Dataset, only?: readonly number[]): Promise<unknown[]> {
    if (action.stoppedBy) throw action.stoppedBy;
    const job = {
      stage: this.#stage(name, dataset),
      partitions: only ?? [...Array(dataset.partitionCount).keys()],
    };
    action.jobs.add(job);
    const encoded = await this.setup.runner.run(job).finally(() => action.jobs.delete(job));
    return gather(decodeRecords(encoded));
  }
}

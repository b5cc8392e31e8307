import { HdfsClient } from '../../../shared/hdfs/index.ts';
import type { Host } from '../../../shared/host/host.ts';
import { type Revocable, revocable } from '../../../shared/host/revocable.ts';
import { serveRpc } from '../../../shared/rpc/server.ts';
import { deferred } from '../../../shared/util/deferred.ts';
import { asError } from '../../../shared/util/errors.ts';
import { YarnClient } from '../../../shared/yarn/index.ts';
import { type Blueprint, YarnApplication } from '../application/yarn-application.ts';
import type { CodePacker } from '../code.ts';
import { type Dataset, narrowAncestry, type Stage } from '../dataset.ts';
import type { EngineEvent, EngineListener } from '../events.ts';
import type { Partitioner, StagePlan } from '../plan.ts';
import { membership, type Place, withinPayloadLimit } from '../protocol.ts';
import type { Engine } from '../rdd/engine.ts';
import { decodeRecords, gather } from '../records/codec.ts';
import { type EngineSettings, MASTER_RETRY_MS } from '../settings.ts';
import { SharedVariables } from '../variables/shared-variables.ts';
import { Checkpoints } from './checkpoints.ts';
import { JobError, JobRunner } from './job-runner.ts';
import { MasterLink } from './master-link.ts';

const SECRET_BYTES = 32;

export type DriverOptions = Blueprint & Readonly<{ packer: CodePacker; listener?: EngineListener }>;

/** One application's life, from its submission until nothing of it is left on the cluster. */
export class Driver implements Engine {
  readonly listeners = new Set<EngineListener>();
  readonly settings: EngineSettings;
  readonly variables: SharedVariables;
  readonly checkpoints: Checkpoints = new Checkpoints(this, (name, dataset) => this.#runJob(name, dataset));
  readonly #runner: JobRunner;
  readonly #master: MasterLink;
  readonly #started = deferred();
  readonly #actions = new Set<Promise<unknown>>();
  #end: Readonly<{ reason: string; cleanedUp: Promise<void> }> | undefined;
  #nextStageId = 0;
  #nextDatasetId = 0;

  /** Resolves once the ApplicationMaster runs. */
  static async start(parent: Host, options: DriverOptions): Promise<Driver> {
    const life = revocable(parent);
    const { host } = life;
    try {
      const access = { config: options.config, user: options.user, retryForMs: MASTER_RETRY_MS };
      const cluster = { host, hdfs: new HdfsClient(host, access), yarn: new YarnClient(host, access) };
      const application = await YarnApplication.reserve(cluster, options);
      const driver = new Driver(life, cluster.hdfs, application, options);
      await driver.#launch();
      return driver;
    } catch (error) {
      await life.revoke();
      throw error;
    }
  }

  private constructor(
    private readonly life: Revocable,
    readonly hdfs: HdfsClient,
    private readonly application: YarnApplication,
    private readonly options: DriverOptions,
  ) {
    const { clock } = life.host;
    this.settings = options.settings;
    if (options.listener) this.listeners.add(options.listener);
    this.variables = new SharedVariables(options.packer, (id) =>
      this.#runner.executors.tellAll({ dropVariable: id }),
    );
    this.#runner = new JobRunner(clock, this.settings, {
      announce: (event) => this.#announce(event),
      accumulate: ({ stage, partition }, updates) => this.variables.accumulate(stage, partition, updates),
      executorLost: (id) => this.#master.replace(id),
      gaveUp: (reason) => void this.#shutDown(reason),
    });
    this.#master = new MasterLink(clock, this.settings, {
      arrived: (attempt) => this.#masterArrived(attempt),
      left: () => this.#awaitMaster(),
      containerEnded: (id, reason) => this.#runner.executors.writeOff(id, reason),
    });
  }

  get applicationId(): string {
    return this.application.id;
  }

  async perform<T>(action: () => Promise<T>): Promise<T> {
    this.#requireRunning();
    const work = action();
    this.#actions.add(work);
    return work.finally(() => this.#actions.delete(work));
  }

  expectRead(places: readonly Place[], sizeBytes: number): void {
    for (const place of places) this.#master.noteInput(place, sizeBytes);
  }

  uniqueName(): string {
    return `${this.applicationId}-${this.life.host.random.bytes(8).toString('hex')}`;
  }

  unpersist(dataset: Dataset): void {
    dataset.storage = undefined;
    this.#runner.unpersist(dataset.id);
  }

  randomSeed(): number {
    return this.life.host.random.bytes(4).readUInt32BE();
  }

  nextDatasetId(): number {
    return this.#nextDatasetId++;
  }

  stage(name: string, dataset: Dataset, partitioner?: Partitioner): Stage {
    const operators = [...narrowAncestry(dataset)].flatMap(({ id, origin }) =>
      origin.kind === 'derived' ? [[id, origin.operator] as const] : [],
    );
    const plan = withinPayloadLimit(
      this.options.packer.pack({ operators, partitioner } satisfies StagePlan),
      `The code of ${name}, with the variables that it uses,`,
      'Put large data on HDFS.',
    );
    return { info: { id: this.#nextStageId++, name }, dataset, plan };
  }

  async run(name: string, dataset: Dataset, only?: readonly number[]): Promise<unknown[]> {
    await this.checkpoints.writeAllBehind(dataset);
    return this.#runJob(name, dataset, only);
  }

  stop(): Promise<void> {
    return this.#shutDown(undefined);
  }

  async #runJob(name: string, dataset: Dataset, only?: readonly number[]): Promise<unknown[]> {
    this.#requireRunning();
    const partitions = only ?? [...Array(dataset.partitionCount).keys()];
    const stage = this.stage(name, dataset);
    // Not before the first job, because only then is it known which blocks the executors should be near.
    this.#master.requestExecutors();
    return gather(decodeRecords(await this.#runner.run({ stage, partitions })));
  }

  async #launch(): Promise<void> {
    const { host } = this.life;
    try {
      const secret = host.random.bytes(SECRET_BYTES);
      const services = [this.#master.service, this.#runner.executors.service, this.variables.service];
      const { address } = await serveRpc(host, { port: 0, services, auth: membership(secret).auth });
      await this.application.submit(address, secret);
      await Promise.race([this.#started.promise, this.#watchApplication()]);
    } catch (error) {
      await this.#shutDown(asError(error).message);
      throw error;
    }
  }

  #masterArrived(attempt: number): void {
    this.#runner.executors.beginAttempt(attempt);
    this.#announce({ kind: 'applicationStarted', applicationId: this.applicationId, attempt });
    this.#started.resolve();
  }

  /** YARN either starts another ApplicationMaster or ends the application. */
  #awaitMaster(): void {
    this.#watchApplication().catch((error) => this.#shutDown(asError(error).message));
  }

  #watchApplication(): Promise<void> {
    const over = (): boolean => this.#master.connected || this.#end !== undefined;
    return this.application.watchUntil(over, (event) => this.#announce(event));
  }

  /** Never rejects: a job's results are no less right because the cluster went away before the clean-up. */
  #shutDown(failure: string | undefined): Promise<void> {
    if (this.#end) return this.#end.cleanedUp;
    const reason = failure ?? 'The context has been stopped';
    // Executors are about to go, and that is no news.
    this.listeners.clear();
    this.#runner.cancelAll(reason);
    const cleanedUp = this.#cleanUp(failure)
      .catch((err) => this.life.host.log.warn({ err }, `Could not clean up after ${this.applicationId}`))
      .then(() => this.life.revoke());
    this.#end = { reason, cleanedUp };
    return cleanedUp;
  }

  async #cleanUp(failure: string | undefined): Promise<void> {
    const masterWasTold = this.#master.connected;
    this.#master.finish(failure);
    // Cancelled actions still have their unfinished output to remove.
    await Promise.allSettled(this.#actions);
    await this.application.remove({ masterWasTold });
  }

  #requireRunning(): void {
    if (this.#end) throw new JobError(this.#end.reason);
  }

  #announce(event: EngineEvent): void {
    for (const listener of this.listeners) {
      try {
        listener(event);
      } catch (err) {
        this.life.host.log.warn({ err }, `A listener failed on ${event.kind}`);
      }
    }
  }
}

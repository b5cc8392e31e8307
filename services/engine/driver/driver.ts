import type { HdfsClient } from '../../../shared/hdfs/index.ts';
import type { Host } from '../../../shared/host/host.ts';
import { type Revocable, revocable } from '../../../shared/host/revocable.ts';
import { RpcConnectionError } from '../../../shared/rpc/client.ts';
import { serveRpc } from '../../../shared/rpc/server.ts';
import type { Service } from '../../../shared/rpc/service.ts';
import { asError } from '../../../shared/util/errors.ts';
import {
  type Application,
  type ApplicationOpener,
  type Blueprint,
  type Cluster,
  connect,
} from '../application/application.ts';
import type { CodePacker } from '../code.ts';
import type { EngineEvent, EngineListener } from '../events.ts';
import { EventLog } from '../history/event-log.ts';
import { membership } from '../protocol.ts';
import type { EngineSettings } from '../settings.ts';
import { SharedVariables } from '../variables/shared-variables.ts';
import { DriverSession } from './driver-session.ts';
import { JobRunner } from './job-runner.ts';
import { type Keeper, type Kept, NO_KEEPER } from './keeper.ts';
import { MasterLink } from './master-link.ts';
import { StageAnnouncer } from './stage-announcer.ts';

export type DriverOptions = Blueprint &
  Readonly<{
    openApplication: ApplicationOpener;
    packer: CodePacker;
    listener?: EngineListener;
    keeper?: Keeper;
  }>;

/** One application's life, from its submission until nothing of it is left on the cluster. */
export class Driver implements Kept {
  readonly listeners = new Set<EngineListener>();
  readonly settings: EngineSettings;
  readonly variables: SharedVariables;
  readonly session: DriverSession;
  readonly hdfs: HdfsClient;
  readonly #keeper: Keeper;
  readonly #runner: JobRunner;
  readonly #master: MasterLink;
  readonly #started = Promise.withResolvers<void>();
  #eventLog: EventLog | undefined;
  #isCutOff = false;
  #end: Promise<void> | undefined;

  /** Resolves once the ApplicationMaster runs. */
  static async start(parent: Host, options: DriverOptions): Promise<Driver> {
    const life = revocable(parent);
    try {
      const cluster = connect(life.host, options);
      const driver = new Driver(life, cluster, await options.openApplication(cluster, options), options);
      await driver.#launch(options);
      return driver;
    } catch (error) {
      await life.revoke();
      throw error;
    }
  }

  private constructor(
    private readonly life: Revocable,
    private readonly cluster: Cluster,
    private readonly application: Application,
    options: DriverOptions,
  ) {
    const { clock, random } = life.host;
    this.settings = options.settings;
    this.hdfs = cluster.hdfs;
    this.#keeper = options.keeper ?? NO_KEEPER;
    if (options.listener) this.listeners.add(options.listener);
    this.variables = new SharedVariables(options.packer, (id) =>
      this.#runner.executors.tellAll({ dropVariable: id }),
    );
    this.#runner = new JobRunner(clock, this.settings, {
      announce: (event) => this.#announce(event),
      accumulate: ({ stage, index }, updates) => this.variables.accumulate(stage, index, updates),
      executorsWanted: (count) => this.#master.want(count),
      executorReleased: (id) => this.#master.release(id),
      executorLost: (id) => this.#master.replace(id),
      gaveUp: (reason) => void this.stop(reason),
    });
    this.#master = new MasterLink(clock, this.settings, {
      arrived: (attempt) => this.#masterArrived(attempt),
      left: () => this.#awaitMaster(),
      containerEnded: (id, reason) => this.#runner.executors.writeOff(id, reason),
    });
    this.session = new DriverSession({
      hdfs: this.hdfs,
      random,
      keeper: this.#keeper,
      settings: this.settings,
      applicationId: application.id,
      packer: options.packer,
      runner: this.#runner,
      expectRead: (places, sizeBytes) => {
        for (const place of places) this.#master.noteInput(place, sizeBytes);
      },
    });
  }

  get applicationId(): string {
    return this.application.id;
  }

  /** Never rejects: a job's results are no less right because the cluster went away before the clean-up. */
  stop(failure?: string): Promise<void> {
    this.#end ??= this.#keeper.hold(
      this.#cleanUp(failure)
        .catch(
          (err) =>
            this.#isCutOff ||
            this.life.host.log.warn({ err }, `Could not clean up after ${this.applicationId}`),
        )
        .then(() => this.life.revoke())
        .then(() => this.#keeper.release(this)),
    );
    return this.#end;
  }

  abandon(reason: string): void {
    this.#isCutOff = true;
    void this.stop(reason);
    this.cluster.yarn.close();
    this.cluster.hdfs.close();
  }

  async #launch(options: DriverOptions): Promise<void> {
    this.#keeper.adopt(this);
    try {
      await Promise.race([this.#started.promise, this.#submit(options)]);
      await this.#started.promise;
    } catch (error) {
      await this.stop(asError(error).message);
      throw error;
    }
  }

  async #submit(options: DriverOptions): Promise<void> {
    const { user, packer } = options;
    const { application, settings, cluster } = this;
    if (settings.logsEvents) {
      const header = { applicationId: application.id, name: settings.appName, user };
      this.#eventLog = await EventLog.create(cluster, settings.eventLogDir, application.runId, header);
      this.listeners.add((event) => this.#eventLog?.add(event));
    }
    const services = [this.#master.service, this.#executorService(options), this.variables.service];
    const { auth } = membership(application.secret);
    const { address } = await serveRpc(cluster.host, { port: 0, services, auth });
    await application.summonMaster(address);
    // The first function to be packed costs far more than the rest, and there is nothing else to do now.
    packer.pack(() => {});
    await this.#watchApplication();
  }

  #executorService(blueprint: Blueprint): Service {
    const { service } = this.#runner.executors;
    if (!this.settings.announcesStages) return service;
    const announcer = new StageAnnouncer(this.cluster.host, blueprint, this.applicationId);
    this.listeners.add(announcer.listener);
    return announcer.around(service);
  }

  #masterArrived(attempt: number): void {
    this.#runner.executors.beginAttempt(attempt);
    this.#announce({ kind: 'applicationStarted', applicationId: this.applicationId, attempt });
    this.#started.resolve();
  }

  /** YARN either starts another ApplicationMaster or ends the application. */
  #awaitMaster(): void {
    this.#watchApplication().catch((error) => {
      const { message } = asError(error);
      // Every call of a clean-up would wait for the cluster as long again.
      if (error instanceof RpcConnectionError)
        this.abandon(`${this.applicationId} has lost its cluster. ${message}`);
      else void this.stop(message);
    });
  }

  #watchApplication(): Promise<void> {
    const over = (): boolean => this.#master.connected || this.#end !== undefined;
    return this.application.watchUntil(over, (event) => this.#announce(event));
  }

  async #cleanUp(failure: string | undefined): Promise<void> {
    const reason = failure ?? 'The context has been stopped';
    this.#started.reject(new Error(reason));
    const closed = this.session.close(reason);
    // Executors are about to go, and that is no news.
    this.listeners.clear();
    const masterWasTold = this.#master.connected;
    this.#master.finish(failure);
    await Promise.all([closed, this.#eventLog?.close(failure)]);
    await this.application.remove({ masterWasTold });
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

import { HdfsClient } from '../../../shared/hdfs/index.ts';
import type { Host } from '../../../shared/host/host.ts';
import { type Revocable, revocable } from '../../../shared/host/revocable.ts';
import { serveRpc } from '../../../shared/rpc/server.ts';
import { deferred } from '../../../shared/util/deferred.ts';
import { asError } from '../../../shared/util/errors.ts';
import { YarnClient } from '../../../shared/yarn/index.ts';
import { type Blueprint, YarnApplication } from '../application/yarn-application.ts';
import type { CodePacker } from '../code.ts';
import type { EngineEvent, EngineListener } from '../events.ts';
import { membership } from '../protocol.ts';
import { type EngineSettings, MASTER_RETRY_MS } from '../settings.ts';
import { SharedVariables } from '../variables/shared-variables.ts';
import { DriverSession } from './driver-session.ts';
import { JobRunner } from './job-runner.ts';
import { MasterLink } from './master-link.ts';

const SECRET_BYTES = 32;

export type DriverOptions = Blueprint & Readonly<{ packer: CodePacker; listener?: EngineListener }>;

/** One application's life, from its submission until nothing of it is left on the cluster. */
export class Driver {
  readonly listeners = new Set<EngineListener>();
  readonly settings: EngineSettings;
  readonly variables: SharedVariables;
  readonly session: DriverSession;
  readonly #runner: JobRunner;
  readonly #master: MasterLink;
  readonly #started = deferred();
  #end: Promise<void> | undefined;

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
    options: DriverOptions,
  ) {
    const { clock, random } = life.host;
    this.settings = options.settings;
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
      gaveUp: (reason) => void this.#shutDown(reason),
    });
    this.#master = new MasterLink(clock, this.settings, {
      arrived: (attempt) => this.#masterArrived(attempt),
      left: () => this.#awaitMaster(),
      containerEnded: (id, reason) => this.#runner.executors.writeOff(id, reason),
    });
    this.session = new DriverSession({
      hdfs,
      random,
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

  stop(): Promise<void> {
    return this.#shutDown(undefined);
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
    this.#end ??= this.#cleanUp(failure)
      .catch((err) => this.life.host.log.warn({ err }, `Could not clean up after ${this.applicationId}`))
      .then(() => this.life.revoke());
    return this.#end;
  }

  async #cleanUp(failure: string | undefined): Promise<void> {
    const closed = this.session.close(failure ?? 'The context has been stopped');
    // Executors are about to go, and that is no news.
    this.listeners.clear();
    const masterWasTold = this.#master.connected;
    this.#master.finish(failure);
    await closed;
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

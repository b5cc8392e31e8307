import { Configuration } from '../../shared/config/configuration.ts';
import { HdfsClient } from '../../shared/hdfs/index.ts';
import type { Host } from '../../shared/host/host.ts';
import { RpcClient } from '../../shared/rpc/client.ts';
import { asError } from '../../shared/util/errors.ts';
import {
  attemptOf,
  findToken,
  NodeManagerClient,
  SchedulerClient,
  TokenKind,
} from '../../shared/yarn/index.ts';
import {
  type Container,
  resourceOf,
  type Setup,
  type Staging,
  specOf,
} from '../engine/application/container.ts';
import { MasterProtocol, membership } from '../engine/protocol.ts';
import { engineSettings, MASTER_RETRY_MS } from '../engine/settings.ts';
import { Fleet } from './fleet.ts';

type DriverClient = RpcClient<typeof MasterProtocol>;

/** In cluster mode: the job's process, which runs beside the master. */
export type JobProcess = Readonly<{
  /** Comes when the job has made its context, which it need not do. */
  setup: Promise<Setup>;
  /** Resolves when the process has ended, to the reason why it has failed, if it has. */
  verdict: Promise<string | undefined>;
}>;

/**
 * Runs executors for a driver, and ends the application after it.
 * Its methods reject when this attempt cannot go on, which leaves YARN free to start another.
 */
export class ApplicationMaster {
  readonly #scheduler: SchedulerClient;
  readonly #hdfs: HdfsClient;
  #fleet: Fleet | undefined;

  constructor(
    private readonly host: Host,
    private readonly container: Container<Staging>,
  ) {
    const { config, setup, credentials } = container;
    const token = findToken(credentials, TokenKind.amRm);
    if (!token) throw new Error(`The container's credentials lack a ${TokenKind.amRm}`);
    this.#scheduler = new SchedulerClient(host, { config, token });
    this.#hdfs = new HdfsClient(host, { config, user: setup.user, retryForMs: MASTER_RETRY_MS });
  }

  /** Client mode: the application lasts until the driver finishes or disappears. */
  serve(setup: Setup): Promise<void> {
    return this.#run(() => this.#runExecutors(setup));
  }

  /** Cluster mode: it lasts as long as the job's process, which may go on after its context has stopped. */
  supervise(startJob: () => JobProcess): Promise<void> {
    return this.#run(async () => {
      const { setup, verdict } = startJob();
      await Promise.race([verdict, setup.then((given) => this.#runExecutors(given))]);
      this.#fleet?.want(0, []);
      return verdict;
    });
  }

  async #run(work: () => Promise<string | undefined>): Promise<void> {
    await this.#scheduler.register();
    const heartbeats = this.#scheduler.run({
      granted: (...grant) => this.#fleet?.granted(...grant),
      completed: (...end) => this.#fleet?.completed(...end),
    });
    const verdict = work();
    await Promise.race([verdict, heartbeats]);

    const failure = await verdict;
    this.host.log.info({ failure }, 'finishing');
    // First, because YARN kills this process soon after the finish, and the driver may not be there to do it.
    await this.#hdfs
      .delete(this.container.setup.stagingDir, { recursive: true })
      .catch((err) => this.host.log.warn({ err }, 'could not remove the staging folder'));
    await this.#scheduler.finish(failure === undefined ? 'APP_SUCCEEDED' : 'APP_FAILED', failure);
  }

  async #runExecutors(setup: Setup): Promise<string | undefined> {
    const { host, container } = this;
    const settings = new Configuration(setup.config).read(engineSettings);
    const driver = new RpcClient(host, MasterProtocol, {
      address: setup.driver,
      token: membership(container.secret).token,
      timeoutMs: settings.networkTimeoutMs,
    });
    this.#fleet = new Fleet(host, {
      scheduler: this.#scheduler,
      nodes: new NodeManagerClient(host),
      resource: resourceOf('executor', settings),
      spec: await specOf('executor', this.#hdfs, setup, container.secret),
      // If the driver has gone, the call that waits for its orders fails too.
      ended: (id, reason) => void driver.call('containerEnded', { id, reason }).catch(() => {}),
    });
    return followOrders(driver, attemptOf(container.id).attemptId, this.#fleet);
  }
}

/** Resolves to the reason why the application has failed, if it has. */
async function followOrders(
  driver: DriverClient,
  attempt: number,
  fleet: Fleet,
): Promise<string | undefined> {
  try {
    await driver.call('register', { attempt });
    for (;;) {
      const { executors, places, replace, release, finish, failure } = await driver.call('nextOrder', {});
      if (finish) return failure;
      if (executors !== undefined) fleet.want(executors, places);
      if (replace !== undefined) fleet.replace(replace);
      if (release !== undefined) fleet.release(release);
    }
  } catch (error) {
    return `The driver went away without stopping its context. ${asError(error).message}`;
  }
}

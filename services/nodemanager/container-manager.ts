import { formatAddress } from '../../shared/host/address.ts';
import { InvalidToken } from '../../shared/protocol/exceptions.ts';
import { InvalidContainerException, present, YarnException } from '../../shared/protocol/yarn/exceptions.ts';
import type {
  ApplicationId,
  ContainerId,
  ContainerLaunchContext,
  ContainerStatus,
} from '../../shared/protocol/yarn/records.ts';
import type { ContainerTokenIdentifier } from '../../shared/protocol/yarn/token-identifiers.ts';
import {
  applicationOf,
  formatApplicationId,
  formatContainerId,
  parseApplicationId,
} from '../../shared/yarn/ids.ts';
import { Application } from './application.ts';
import { Container } from './container/container.ts';
import { planLaunch } from './container/plan.ts';
import { Workspace } from './container/workspace.ts';
import type { Folders, Unfinished } from './folders.ts';
import { ResourceCache } from './localization/cache.ts';
import type { LogAggregator } from './logs/aggregator.ts';
import { Monitor } from './monitor.ts';
import type { NodeContext } from './node-context.ts';
import type { ShuffleService } from './shuffle/shuffle-service.ts';

const UNAUTHORIZED = 'Unauthorized request to start container.';

export interface Reporter {
  /** When a container is accepted, and when it ends. */
  report(status: ContainerStatus): void;
  reportLogs(applicationId: ApplicationId, succeeded: boolean): void;
}

/** The node's applications and containers. It decides which containers may start. */
export class ContainerManager {
  readonly monitor: Monitor;
  readonly #applications = new Map<string, Application>();
  readonly #recentlyFinished = new Set<string>();
  /** Includes those that ended recently. */
  readonly #containers = new Map<string, Container>();
  readonly #sharedCache: ResourceCache;

  constructor(
    private readonly node: NodeContext,
    private readonly folders: Folders,
    private readonly shuffle: ShuffleService,
    private readonly aggregator: LogAggregator,
    private readonly reporter: Reporter,
  ) {
    this.monitor = new Monitor(node);
    this.#sharedCache = new ResourceCache(
      node.host,
      folders.sharedCache,
      node.settings.cacheTargetMb * 2 ** 20,
    );
  }

  /** Takes over from the last run, so that these applications' logs are aggregated when they are over. */
  adopt(applications: readonly Unfinished[]): void {
    for (const { name, user } of applications) this.#application(parseApplicationId(name), user);
  }

  /** What a ResourceManager needs to hear when the node registers. */
  inventory(): { liveContainers: ContainerTokenIdentifier[]; applications: ApplicationId[] } {
    return {
      liveContainers: [...this.#containers.values()]
        .filter(({ hasEnded }) => !hasEnded)
        .map(({ grant }) => grant),
      applications: [...this.#applications.values()].map(({ id }) => id),
    };
  }

  find(containerId: ContainerId): Container | undefined {
    return this.#containers.get(formatContainerId(containerId));
  }

  findApplication(id: ApplicationId): Application | undefined {
    return this.#applications.get(formatApplicationId(id));
  }

  /** `grant` is from a genuine token, and `epoch` names the ResourceManager that the node is registered with. */
  start(grant: ContainerTokenIdentifier, context: ContainerLaunchContext | undefined, epoch: number): void {
    const containerId = present(grant.containerId, 'a container id');
    const name = formatContainerId(containerId);
    this.#checkGrant(name, grant, epoch);
    const launchContext = present(context, 'a launch context');
    const plan = planLaunch(launchContext);
    const application = this.#application(applicationOf(containerId), grant.appSubmitter);
    if (application.acls.length === 0) application.acls = launchContext.acls;
    if (plan.shuffleSecret) {
      this.shuffle.admit(application.id, { secret: plan.shuffleSecret, folder: application.folders.local });
    }

    const workspace = new Workspace(this.node, application, name);
    const container: Container = new Container(this.node, grant, workspace, () =>
      this.#ended(name, container),
    );
    this.#containers.set(name, container);
    this.node.host.log.info({ container: name, user: application.user }, 'container accepted');
    this.reporter.report(container.status);
    this.monitor.watch(container);
    application.run(container, plan);
  }

  finishApplication(applicationId: ApplicationId): void {
    const { host, settings } = this.node;
    const name = formatApplicationId(applicationId);
    this.#recentlyFinished.add(name);
    host.clock.after(settings.rememberEndedMs, () => this.#recentlyFinished.delete(name));

    const application = this.#applications.get(name);
    if (application === undefined) return void this.reporter.reportLogs(applicationId, true);
    this.#applications.delete(name);
    this.shuffle.forget(applicationId);
    this.#retire(application).catch((err) =>
      host.log.error({ err, application: name }, 'could not clean up'),
    );
  }

  async #retire(application: Application): Promise<void> {
    await application.finish();
    const aggregated = this.aggregator.isEnabled && (await this.aggregator.aggregate(application));
    this.reporter.reportLogs(application.id, aggregated);
    await this.folders.clearApplication(application.folders, aggregated);
  }

  #checkGrant(name: string, grant: ContainerTokenIdentifier, epoch: number): void {
    const thisNode = formatAddress(this.node.id());
    if (grant.nmHostAddress !== thisNode) {
      throw InvalidToken(`The token of ${name} is for the node ${grant.nmHostAddress}, not for ${thisNode}`);
    }
    if (this.#containers.has(name)) {
      throw YarnException(`${UNAUTHORIZED}\n Attempt to relaunch the same container with id ${name}.`);
    }
    const nowMs = this.node.host.clock.wallMs();
    if (grant.expiryTimeMs < nowMs) {
      throw YarnException(
        `${UNAUTHORIZED}\nThis token is expired. current time is ${nowMs} found ${grant.expiryTimeMs}`,
      );
    }
    if (grant.rmIdentifier !== epoch) {
      throw InvalidContainerException(`Container ${name} rejected as it is allocated by a previous RM`);
    }
  }

  #application(id: ApplicationId, user: string): Application {
    const name = formatApplicationId(id);
    if (this.#recentlyFinished.has(name)) throw YarnException(`${UNAUTHORIZED}\n${name} has finished.`);
    const application =
      this.#applications.get(name) ??
      new Application(this.node, id, user, this.folders.ofApplication(name, user), this.#sharedCache);
    this.#applications.set(name, application);
    return application;
  }

  #ended(name: string, container: Container): void {
    const { status, grant } = container;
    const { host, settings } = this.node;
    const { exitStatus, diagnostics } = status;
    host.log.info({ container: name, exitStatus, diagnostics }, 'container ended');
    this.monitor.forget(container);
    this.reporter.report(status);
    // Forgetting it while its token is still good would let the same container be started twice.
    const rememberMs = Math.max(settings.rememberEndedMs, grant.expiryTimeMs - host.clock.wallMs() + 1);
    host.clock.after(rememberMs, () => this.#containers.delete(name));
  }
}

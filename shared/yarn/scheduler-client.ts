import { masterAddresses } from '../config/addresses.ts';
import type { Configuration } from '../config/configuration.ts';
import { formatAddress } from '../host/address.ts';
import type { Host } from '../host/host.ts';
import type { Argument, Response } from '../protocol/protocol.ts';
import type { Token } from '../protocol/security.ts';
import { ApplicationMasterProtocol } from '../protocol/yarn/application-master.ts';
import {
  ApplicationMasterNotRegisteredException,
  InvalidApplicationMasterRequestException,
  present,
} from '../protocol/yarn/exceptions.ts';
import type {
  Container,
  ContainerId,
  ContainerStatus,
  FinalApplicationStatus,
  NodeId,
  Resource,
} from '../protocol/yarn/records.ts';
import type { NodeReport } from '../protocol/yarn/reports.ts';
import { RpcClient } from '../rpc/client.ts';
import { AskTable, type ContainerRequest } from './ask-table.ts';
import { formatContainerId } from './ids.ts';
import { pauseAfterWaiting, pollUntil } from './poll.ts';

type Scheduler = typeof ApplicationMasterProtocol;

export type SchedulerClientOptions = Readonly<{
  config: Configuration;
  /** The attempt's AMRM token: from the container's credentials, or from an unmanaged application's report. */
  token: Token;
  /** Where the ApplicationMaster listens, for the application's report. */
  endpoint?: Argument<Scheduler, 'registerApplicationMaster'>;
  /** The longest pause between two calls, and so how late news of an ended container can be. */
  heartbeatMs?: number;
  /** How long to keep trying a ResourceManager that cannot be reached. */
  retryForMs?: number;
}>;

/** A container that was granted, with all that `NodeManagerClient` needs to run it. */
export type GrantedContainer = Readonly<{
  id: ContainerId;
  nodeId: NodeId;
  resource: Resource;
  containerToken: Token;
  nodeToken: Token;
}>;

export interface SchedulerListener {
  /** The request is settled. Start the container or release it. */
  granted(container: GrantedContainer, request: ContainerRequest): void;
  /** A granted container has ended, for whatever reason. */
  completed(containerId: ContainerId, status: ContainerStatus): void;
  nodeUpdated?(node: NodeReport): void;
}

const DEFAULT_HEARTBEAT_MS = 500;
/** As long as Hadoop's ApplicationMasters wait. */
const DEFAULT_RETRY_FOR_MS = 15 * 60_000;

/** An ApplicationMaster's side of the scheduler protocol: `register`, then `run` until `finish`. */
export class SchedulerClient {
  /** From 0 to 1. It goes out with the next heartbeat. */
  progress = 0;

  readonly #rpc: RpcClient<Scheduler>;
  readonly #asks = new AskTable();
  readonly #nodeTokens = new Map<string, Token>();
  /** Granted, and not yet completed. */
  readonly #held = new Set<string>();
  /** Released, and not yet completed. */
  readonly #releasing = new Map<string, ContainerId>();
  #unsentReleases: ContainerId[] = [];
  #responseId = 0;
  #lastRequestAtMs = 0;
  #resyncing: Promise<void> | undefined;
  #wake: PromiseWithResolvers<void> | undefined;
  #stopped = false;

  constructor(
    private readonly host: Host,
    private readonly options: SchedulerClientOptions,
  ) {
    const { config, token, retryForMs = DEFAULT_RETRY_FOR_MS } = options;
    const address = config.get(masterAddresses.scheduler);
    this.#rpc = new RpcClient(host, ApplicationMasterProtocol, { address, token, retryForMs });
  }

  async register(): Promise<{ maximumCapability: Resource; queue: string }> {
    const endpoint = {
      host: this.host.network.hostname,
      rpcPort: -1,
      trackingUrl: '',
      ...this.options.endpoint,
    };
    const { maximumCapability, queue } = await this.#rpc.call('registerApplicationMaster', endpoint);
    return { maximumCapability: present(maximumCapability, 'the maximum capability'), queue };
  }

  request(request: ContainerRequest): void {
    this.#asks.add(request);
    this.#lastRequestAtMs = this.host.clock.monotonicMs();
    this.#wake?.resolve();
  }

  /** A container that is already on its way for this request is released unseen. */
  cancel(request: ContainerRequest): void {
    this.#asks.cancel(request);
    this.#wake?.resolve();
  }

  /** Gives a container back, which kills it if it runs. */
  release(containerId: ContainerId): void {
    if (this.#held.has(formatContainerId(containerId))) this.#giveBack(containerId);
  }

  /**
   * Exchanges requests for news until `finish` or `close`. Rejects when the attempt can't go on: it was
   * killed (`ApplicationAttemptNotFoundException`), a request was refused, or the scheduler stayed away.
   */
  async run(listener: SchedulerListener): Promise<void> {
    try {
      while (!this.#stopped) {
        const calledAtMs = this.host.clock.monotonicMs();
        const news = await this.#whileRegistered(() => this.#allocate());
        if (!this.#stopped) this.#deliver(news, listener);
        await this.#pause(calledAtMs);
      }
    } catch (error) {
      if (!this.#stopped) throw error;
    }
  }

  /** Ends the application with this verdict, and closes the client. YARN kills the remaining containers. */
  async finish(finalStatus: FinalApplicationStatus, diagnostics = ''): Promise<void> {
    this.#stop();
    const verdict = { finalStatus, diagnostics, trackingUrl: '' };
    try {
      await pollUntil(
        this.host.clock,
        () => this.#whileRegistered(() => this.#rpc.call('finishApplicationMaster', verdict)),
        ({ isUnregistered }) => isUnregistered,
      );
    } finally {
      this.close();
    }
  }

  close(): void {
    this.#stop();
    this.#rpc.close();
  }

  #stop(): void {
    this.#stopped = true;
    this.#wake?.resolve();
  }

  #giveBack(containerId: ContainerId): void {
    this.#releasing.set(formatContainerId(containerId), containerId);
    this.#unsentReleases.push(containerId);
    this.#wake?.resolve();
  }

  /** A ResourceManager that restarted still knows the attempt, but wants it to register again. */
  async #whileRegistered<T>(call: () => Promise<T>): Promise<T> {
    for (;;) {
      try {
        return await call();
      } catch (error) {
        if (!ApplicationMasterNotRegisteredException.is(error)) throw error;
      }
      // `run` and `finish` may find out at the same time.
      this.#resyncing ??= this.#resync().finally(() => {
        this.#resyncing = undefined;
      });
      await this.#resyncing;
    }
  }

  async #resync(): Promise<void> {
    await this.register().catch((error) => {
      // "Already registered": the call was repeated after its answer had been lost.
      if (!InvalidApplicationMasterRequestException.is(error)) throw error;
    });
    this.#responseId = 0;
    this.#asks.resendAll();
    this.#unsentReleases = [...this.#releasing.values()];
  }

  /** A retry repeats the response id, so the scheduler replays its answer and no news is lost. */
  async #allocate(): Promise<Response<Scheduler, 'allocate'>> {
    const news = await this.#rpc.call('allocate', {
      responseId: this.#responseId,
      progress: this.progress,
      asks: this.#asks.takeChanges(),
      releases: this.#unsentReleases.splice(0),
    });
    this.#responseId = news.responseId;
    return news;
  }

  #deliver(news: Response<Scheduler, 'allocate'>, listener: SchedulerListener): void {
    for (const { nodeId, token } of news.nmTokens) {
      if (nodeId && token) this.#nodeTokens.set(formatAddress(nodeId), token);
    }
    for (const node of news.updatedNodes) listener.nodeUpdated?.(node);
    for (const container of news.allocatedContainers) {
      const granted = this.#withNodeToken(container);
      const request = this.#asks.settle(container.allocationRequestId);
      if (request) {
        this.#held.add(formatContainerId(granted.id));
        listener.granted(granted, request);
      } else {
        this.#giveBack(granted.id);
      }
    }
    for (const status of news.completedContainers) {
      const containerId = present(status.containerId, 'a container id');
      const key = formatContainerId(containerId);
      this.#releasing.delete(key);
      if (this.#held.delete(key)) listener.completed(containerId, status);
    }
  }

  #withNodeToken(container: Container): GrantedContainer {
    const nodeId = present(container.nodeId, 'a node id');
    return {
      id: present(container.id, 'a container id'),
      nodeId,
      resource: present(container.resource, "a container's size"),
      containerToken: present(container.containerToken, 'a container token'),
      nodeToken: present(this.#nodeTokens.get(formatAddress(nodeId)), `a token for ${formatAddress(nodeId)}`),
    };
  }

  /** Until the next call is due, or there is something to say. */
  async #pause(calledAtMs: number): Promise<void> {
    if (this.#stopped || this.#asks.hasChanges || this.#unsentReleases.length > 0) return;
    const { heartbeatMs = DEFAULT_HEARTBEAT_MS } = this.options;
    const nowMs = this.host.clock.monotonicMs();
    const eagerMs =
      this.#asks.outstanding > 0 ? pauseAfterWaiting(nowMs - this.#lastRequestAtMs) : heartbeatMs;
    const dueAtMs = calledAtMs + Math.min(eagerMs, heartbeatMs);
    this.#wake = Promise.withResolvers<void>();
    const timer = this.host.clock.after(Math.max(0, dueAtMs - nowMs), this.#wake.resolve);
    await this.#wake.promise;
    timer.cancel();
  }
}

import { masterAddresses } from '../config/addresses.ts';
import type { Configuration } from '../config/configuration.ts';
import type { Host } from '../host/host.ts';
import type { Argument } from '../protocol/protocol.ts';
import { ApplicationClientProtocol } from '../protocol/yarn/application-client.ts';
import { present } from '../protocol/yarn/exceptions.ts';
import type { ApplicationAttemptId, ApplicationId, ContainerId, Resource } from '../protocol/yarn/records.ts';
import type {
  ApplicationReport,
  ApplicationState,
  AttemptReport,
  ContainerReport,
  NodeReport,
  QueueInfo,
} from '../protocol/yarn/reports.ts';
import type { SignalCommand } from '../protocol/yarn/signals.ts';
import { RpcClient } from '../rpc/client.ts';
import { type ContainerSpec, toLaunchContext } from './launch.ts';
import { pollUntil } from './poll.ts';

export type YarnClientOptions = Readonly<{
  config: Configuration;
  user: string;
  /** How long to keep trying a ResourceManager that cannot be reached. */
  retryForMs?: number;
}>;

export type Submission = Readonly<{
  /** From `newApplication`. */
  applicationId: ApplicationId;
  name: string;
  queue?: string;
  type?: string;
  tags?: readonly string[];
  priority?: number;
  maxAttempts?: number;
  /** Without it, the caller is the ApplicationMaster, and finds its token in the report once `ACCEPTED`. */
  master?: ContainerSpec & Readonly<{ resource: Resource }>;
}>;

export type ApplicationFilter = Argument<typeof ApplicationClientProtocol, 'getApplications'>;

const FINAL_STATES: readonly (ApplicationState | undefined)[] = ['FINISHED', 'FAILED', 'KILLED'];

export function hasEnded({ state }: ApplicationReport): boolean {
  return FINAL_STATES.includes(state);
}

/** One user's view of one ResourceManager, minidoop's or Apache's. It connects on first use. */
export class YarnClient {
  readonly #rpc: RpcClient<typeof ApplicationClientProtocol>;

  constructor(
    private readonly host: Host,
    { config, user, retryForMs }: YarnClientOptions,
  ) {
    const address = config.get(masterAddresses.resourceManager);
    this.#rpc = new RpcClient(host, ApplicationClientProtocol, { address, user, retryForMs });
  }

  /** A fresh id, and the size of the largest container that can be asked for. */
  async newApplication(): Promise<{ applicationId: ApplicationId; maximumCapability: Resource }> {
    const { applicationId, maximumCapability } = await this.#rpc.call('getNewApplication', {});
    return {
      applicationId: present(applicationId, 'an application id'),
      maximumCapability: present(maximumCapability, 'the maximum capability'),
    };
  }

  /** Resolves once a queue has taken the application, or it has ended. A refusal is a `FAILED` report. */
  async submit(submission: Submission): Promise<ApplicationReport> {
    const { applicationId, name, queue, type, tags, priority = 0, maxAttempts, master } = submission;
    await this.#rpc.call('submitApplication', {
      context: {
        applicationId,
        applicationName: name,
        queue,
        applicationType: type,
        applicationTags: tags,
        priority: { priority },
        maxAppAttempts: maxAttempts,
        unmanagedAm: master === undefined,
        amContainerSpec: master ? toLaunchContext(master) : {},
        resource: master?.resource,
      },
    });
    return this.waitFor(applicationId, ({ state }) => state === 'ACCEPTED' || state === 'RUNNING');
  }

  async report(applicationId: ApplicationId): Promise<ApplicationReport> {
    const { report } = await this.#rpc.call('getApplicationReport', { applicationId });
    return present(report, 'an application report');
  }

  /** The first report that is `wanted`, or else the one in which the application has ended. */
  waitFor(
    applicationId: ApplicationId,
    wanted: (report: ApplicationReport) => boolean = hasEnded,
  ): Promise<ApplicationReport> {
    return pollUntil(
      this.host.clock,
      () => this.report(applicationId),
      (report) => wanted(report) || hasEnded(report),
    );
  }

  async list(filter: ApplicationFilter = {}): Promise<ApplicationReport[]> {
    return (await this.#rpc.call('getApplications', filter)).applications;
  }

  /** Resolves once the application has ended. */
  async kill(applicationId: ApplicationId, diagnostics?: string): Promise<void> {
    await pollUntil(
      this.host.clock,
      () => this.#rpc.call('forceKillApplication', { applicationId, diagnostics }),
      ({ isKillCompleted }) => isKillCompleted,
    );
  }

  async move(applicationId: ApplicationId, queue: string): Promise<void> {
    await this.#rpc.call('moveApplicationAcrossQueues', { applicationId, queue });
  }

  /** Returns the priority that it now has, which the cluster may have capped. */
  async setPriority(applicationId: ApplicationId, priority: number): Promise<number> {
    const answer = await this.#rpc.call('updateApplicationPriority', {
      applicationId,
      priority: { priority },
    });
    return present(answer.priority, 'a priority').priority;
  }

  /** Takes and returns a time as `formatExpiry` writes it. The queue may allow less than is asked for. */
  async setExpiry(applicationId: ApplicationId, expiry: string): Promise<string> {
    const { timeouts } = await this.#rpc.call('updateApplicationTimeouts', {
      applicationId,
      timeouts: [{ type: 'APP_TIMEOUT_LIFETIME', expiry }],
    });
    return present(timeouts[0], 'a timeout').expiry;
  }

  async attempts(applicationId: ApplicationId): Promise<AttemptReport[]> {
    return (await this.#rpc.call('getApplicationAttempts', { applicationId })).attempts;
  }

  async attempt(attemptId: ApplicationAttemptId): Promise<AttemptReport> {
    const { report } = await this.#rpc.call('getApplicationAttemptReport', { attemptId });
    return present(report, 'an attempt report');
  }

  async failAttempt(attemptId: ApplicationAttemptId): Promise<void> {
    await this.#rpc.call('failApplicationAttempt', { attemptId });
  }

  /** Those that have not ended. */
  async containers(attemptId: ApplicationAttemptId): Promise<ContainerReport[]> {
    return (await this.#rpc.call('getContainers', { attemptId })).containers;
  }

  async container(containerId: ContainerId): Promise<ContainerReport> {
    const { report } = await this.#rpc.call('getContainerReport', { containerId });
    return present(report, 'a container report');
  }

  async signal(containerId: ContainerId, command: SignalCommand): Promise<void> {
    await this.#rpc.call('signalToContainer', { containerId, command });
  }

  /** With all the queues below it. Undefined unless the name picks out exactly one. */
  async queue(queueName: string): Promise<QueueInfo | undefined> {
    return (await this.#rpc.call('getQueueInfo', { queueName, includeChildQueues: true, recursive: true }))
      .queue;
  }

  async nodes(states: readonly NonNullable<NodeReport['state']>[] = ['NS_RUNNING']): Promise<NodeReport[]> {
    return (await this.#rpc.call('getClusterNodes', { states })).nodes;
  }

  close(): void {
    this.#rpc.close();
  }
}

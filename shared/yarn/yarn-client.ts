import { masterAddresses } from '../config/addresses.ts';
import type { Configuration } from '../config/configuration.ts';
import type { Host } from '../host/host.ts';
import type { Argument } from '../protocol/protocol.ts';
import { ApplicationClientProtocol } from '../protocol/yarn/application-client.ts';
import { present } from '../protocol/yarn/exceptions.ts';
import type { ApplicationId, Resource } from '../protocol/yarn/records.ts';
import type { ApplicationReport, ApplicationState, NodeReport } from '../protocol/yarn/reports.ts';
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

  async nodes(states: readonly NonNullable<NodeReport['state']>[] = ['NS_RUNNING']): Promise<NodeReport[]> {
    return (await this.#rpc.call('getClusterNodes', { states })).nodes;
  }

  close(): void {
    this.#rpc.close();
  }
}

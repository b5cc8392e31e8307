import type { Address, Host } from '../../shared/host/host.ts';
import { sleep } from '../../shared/host/time.ts';
import type { Token } from '../../shared/protocol/security.ts';
import { NodeNotRegisteredException, present, YarnException } from '../../shared/protocol/yarn/exceptions.ts';
import {
  HEARTBEAT_HOLD_MS,
  type NodeCommand,
  type NodeRegistration,
  type NodeSession,
  NodeTrackerProtocol,
} from '../../shared/protocol/yarn/node-tracker.ts';
import type { ApplicationId, ContainerStatus } from '../../shared/protocol/yarn/records.ts';
import type { Utilization } from '../../shared/protocol/yarn/reports.ts';
import { RpcClient } from '../../shared/rpc/client.ts';
import { mayReject } from '../../shared/util/promises.ts';
import { formatContainerId } from '../../shared/yarn/ids.ts';

export interface LinkedNode {
  describe(): Omit<NodeRegistration, 'endedContainers'>;
  utilization(): Utilization;
  /** Returns at once, and does not throw. */
  obey(command: NodeCommand, epoch: number): void;
}

const FIRST_RETRY_MS = 20;
/** Well inside the 2 s for which the ResourceManager waits for a lost connection to come back. */
const LONGEST_RETRY_MS = 500;
const CALL_TIMEOUT_MS = 2 * HEARTBEAT_HOLD_MS;

/** A node's side of the node tracker protocol. It waits for an absent ResourceManager for ever. */
export class ResourceManagerLink {
  readonly #rpc: RpcClient<typeof NodeTrackerProtocol>;
  #session = Promise.withResolvers<NodeSession>();
  /** Each container's latest status, until the ResourceManager has it. */
  readonly #unreported = new Map<string, ContainerStatus>();

  constructor(
    private readonly host: Host,
    address: Address,
    token: Token,
  ) {
    this.#rpc = new RpcClient(host, NodeTrackerProtocol, { address, token, timeoutMs: CALL_TIMEOUT_MS });
  }

  /** The current ResourceManager's, as soon as the node is registered. */
  async epoch(): Promise<number> {
    return (await this.#session.promise).epoch;
  }

  /** Ends only if the node is refused, which `epoch` then tells. */
  async run(node: LinkedNode): Promise<void> {
    for (;;) {
      const answer = await this.#persist('register', () => this.#register(node));
      if (answer instanceof Error) {
        this.host.log.error({ err: answer }, 'refused by the ResourceManager');
        return this.#session.reject(answer);
      }
      const { session } = answer;
      this.host.log.info({ epoch: session.epoch }, 'registered with the ResourceManager');
      this.#session.resolve(session);
      await this.#takeCommands(session, node);
      this.#session = Promise.withResolvers();
      mayReject(this.#session.promise);
    }
  }

  report(status: ContainerStatus): void {
    const idle = this.#unreported.size === 0;
    this.#unreported.set(formatContainerId(present(status.containerId, 'a container id')), status);
    if (idle) void this.#sendReports();
  }

  reportLogs(applicationId: ApplicationId, succeeded: boolean): void {
    void this.#persist('report on logs', async () =>
      this.#rpc.call('reportLogs', { session: await this.#session.promise, applicationId, succeeded }),
    );
  }

  #register(node: LinkedNode): Promise<Readonly<{ session: NodeSession }> | Error> {
    const endedContainers = [...this.#unreported.values()].filter(({ state }) => state === 'C_COMPLETE');
    return this.#rpc.call('register', { ...node.describe(), endedContainers }).catch((error) => {
      if (YarnException.is(error)) return error;
      throw error;
    });
  }

  /** Until the session is over. */
  async #takeCommands(session: NodeSession, node: LinkedNode): Promise<void> {
    let acknowledgedSequence = 0;
    for (;;) {
      const answer = await this.#persist('send a heartbeat', () =>
        this.#rpc
          .call('heartbeat', { session, acknowledgedSequence, containersUtilization: node.utilization() })
          .catch((error) => {
            if (!NodeNotRegisteredException.is(error)) throw error;
          }),
      );
      if (!answer || answer.epoch !== session.epoch) return;
      for (const command of answer.commands) {
        acknowledgedSequence = command.sequence;
        node.obey(command, session.epoch);
      }
    }
  }

  /** One call at a time, so that a container's end never overtakes its start. */
  async #sendReports(): Promise<void> {
    while (this.#unreported.size > 0) {
      const sent = await this.#persist('report containers', async () => {
        const session = await this.#session.promise;
        const batch = new Map(this.#unreported);
        await this.#rpc.call('reportContainers', { session, statuses: [...batch.values()] });
        return batch;
      });
      for (const [name, status] of sent)
        if (this.#unreported.get(name) === status) this.#unreported.delete(name);
    }
  }

  async #persist<T>(what: string, call: () => Promise<T>): Promise<T> {
    for (let pauseMs = FIRST_RETRY_MS; ; pauseMs = Math.min(2 * pauseMs, LONGEST_RETRY_MS)) {
      try {
        return await call();
      } catch (err) {
        if (pauseMs === FIRST_RETRY_MS)
          this.host.log.warn({ err }, `could not ${what}; trying until it works`);
        await sleep(this.host.clock, pauseMs);
      }
    }
  }
}

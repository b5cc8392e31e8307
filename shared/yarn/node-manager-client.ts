import type { Host } from '../host/host.ts';
import { HadoopError } from '../protocol/exceptions.ts';
import { type ContainerFailure, ContainerManagementProtocol } from '../protocol/yarn/container-management.ts';
import { present } from '../protocol/yarn/exceptions.ts';
import type { ContainerStatus } from '../protocol/yarn/records.ts';
import { RpcClient } from '../rpc/client.ts';
import { type ContainerSpec, toLaunchContext } from './launch.ts';
import type { GrantedContainer } from './scheduler-client.ts';

type NodeRpc = RpcClient<typeof ContainerManagementProtocol>;

const DEFAULT_TIMEOUT_MS = 15_000;

/**
 * An ApplicationMaster's side of the container protocol. Each call has a connection of its own, so an
 * application on thousands of nodes holds no idle sockets, and there is nothing to close.
 */
export class NodeManagerClient {
  constructor(
    private readonly host: Host,
    private readonly timeoutMs = DEFAULT_TIMEOUT_MS,
  ) {}

  /** Resolves when the node has accepted the container. Later failures come as the scheduler's news. */
  async start(container: GrantedContainer, spec: ContainerSpec): Promise<void> {
    const requests = [{ launchContext: toLaunchContext(spec), containerToken: container.containerToken }];
    await this.#call(container, (node) => node.call('startContainers', { requests }));
  }

  /** Resolves when the node has begun to stop it. */
  async stop(container: GrantedContainer): Promise<void> {
    await this.#call(container, (node) => node.call('stopContainers', { containerIds: [container.id] }));
  }

  async status(container: GrantedContainer): Promise<ContainerStatus> {
    const { statuses } = await this.#call(container, (node) =>
      node.call('getContainerStatuses', { containerIds: [container.id] }),
    );
    return present(statuses[0], "the container's status");
  }

  async #call<Answer extends { failed: ContainerFailure[] }>(
    { nodeId: address, nodeToken: token }: GrantedContainer,
    call: (node: NodeRpc) => Promise<Answer>,
  ): Promise<Answer> {
    const node = new RpcClient(this.host, ContainerManagementProtocol, {
      address,
      token,
      timeoutMs: this.timeoutMs,
    });
    const answer = await call(node).finally(() => node.close());
    const [failure] = answer.failed;
    if (failure === undefined) return answer;
    const { className, message } = present(failure.exception, 'the reason of a failure');
    throw new HadoopError(className, message);
  }
}

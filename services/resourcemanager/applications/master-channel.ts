import { formatAddress } from '../../../shared/host/address.ts';
import type { Decoded, Encodable } from '../../../shared/protocol/schema.ts';
import type { Token } from '../../../shared/protocol/security.ts';
import type {
  AllocateRequest,
  AllocateResponse,
  NodeToken,
  RegisterResponse,
} from '../../../shared/protocol/yarn/application-master.ts';
import {
  InvalidApplicationMasterRequestException,
  InvalidContainerReleaseException,
  InvalidResourceBlacklistRequestException,
} from '../../../shared/protocol/yarn/exceptions.ts';
import {
  ANY_LOCATION,
  type Container,
  type ContainerId,
  ExitStatus,
} from '../../../shared/protocol/yarn/records.ts';
import { RESOURCE_TYPES } from '../../../shared/protocol/yarn/resource-types.ts';
import { applicationOf, formatApplicationId, formatContainerId } from '../../../shared/yarn/ids.ts';
import type { ClusterNode } from '../cluster-node.ts';
import type { LiveContainer } from '../containers.ts';
import type { Context } from '../context.ts';
import { HeldCall } from '../held-call.ts';
import { preemptionMessage } from '../preemption/message.ts';
import { nodeReport } from '../reports.ts';
import { checkedRequest } from '../requests.ts';
import { MEMORY_ONLY } from '../scheduler/calculator.ts';
import type { Claimant } from '../scheduler/claimant.ts';
import { NO_RESOURCES } from '../scheduler/resources.ts';
import type { ContainerRecord } from '../state.ts';
import type { Attempt } from './attempt.ts';
import { acquire } from './launch.ts';

type Request = Decoded<typeof AllocateRequest>;
type Response = Encodable<typeof AllocateResponse> & Readonly<{ responseId: number }>;
type Greeting = Encodable<typeof RegisterResponse>;

const RELEASED = 'Container released by application';

/** The `allocate` conversation with one registered ApplicationMaster. Each piece of news is told once. */
export class MasterChannel {
  readonly #granted = new Set<LiveContainer>();
  readonly #changedNodes = new Set<ClusterNode>();
  readonly #nodesWithToken = new Set<string>();
  readonly #held: HeldCall<Response>;
  #last: Response = { responseId: 0 };
  /** The ended containers in the last response. */
  #toldEnded: string[] = [];

  constructor(
    private readonly context: Context,
    private readonly attempt: Attempt,
    private readonly claimant: Claimant,
  ) {
    this.#held = new HeldCall(context.host.clock, () => this.#respond());
    for (const container of attempt.containers)
      if (container.state === 'allocated') this.#granted.add(container);
    context.channels.add(this);
  }

  /** The answer to the registration. */
  greeting(): Greeting {
    const { scheduler, sizes } = this.context;
    const { submission, holdings } = this.attempt.application;
    const { queue } = this.claimant;
    const inherited = submission.spec.keepContainersAcrossAttempts ? holdings.handedOut() : [];
    const countsCores =
      scheduler.policy.name === 'FairScheduler' || scheduler.policy.calculator !== MEMORY_ONLY;
    return {
      maximumCapability: sizes.maximum(queue),
      acls: submission.spec.amContainerSpec?.acls,
      queue: queue.path,
      inheritedContainers: inherited.map((record) => toContainer(record)),
      inheritedNmTokens: this.#newNodeTokens(inherited),
      resourceTypes: RESOURCE_TYPES,
      schedulerResourceTypes: countsCores ? ['MEMORY', 'CPU'] : ['MEMORY'],
    };
  }

  allocate(request: Request): Response | Promise<Response> {
    // If this call repeats a held one, both get the same answer.
    this.#held.answer();
    const expectedId = this.#last.responseId;
    if (nextResponseId(request.responseId) === expectedId) return this.#last;
    if (request.responseId !== expectedId) {
      throw InvalidApplicationMasterRequestException(
        `Invalid responseId in AllocateRequest from application attempt: ${this.attempt.key}, expect responseId to be ${expectedId}, but get ${request.responseId}`,
      );
    }
    this.attempt.application.holdings.forget(this.#toldEnded.splice(0));
    if (this.attempt.state === 'RUNNING') this.#apply(request);
    return this.#isWorthHolding(request)
      ? this.#held.hold(this.context.settings.allocateHoldMs)
      : this.#respond();
  }

  answerHeldCall(): void {
    this.#held.answer();
  }

  close(): void {
    this.#held.answer();
    this.context.channels.delete(this);
  }

  announceGrant(container: LiveContainer): void {
    this.#granted.add(container);
    this.#held.answerSoon();
  }

  withdrawGrant(container: LiveContainer): void {
    this.#granted.delete(container);
  }

  announceEnd(): void {
    this.#held.answerSoon();
  }

  announceNode(node: ClusterNode): void {
    this.#changedNodes.add(node);
    this.#held.answerSoon();
  }

  /** Checks the whole request before it changes anything. */
  #apply(request: Request): void {
    const { asks, releases, blacklist, progress, trackingUrl } = request;
    const { scheduler, containers } = this.context;
    const { attempt, claimant } = this;
    const asker = { spec: attempt.application.submission.spec, leaf: claimant.queue };
    const rows = asks.map((ask) => checkedRequest(this.context, asker, ask));
    for (const id of releases) this.#checkOwnership(id);
    if (blacklist?.additions.includes(ANY_LOCATION)) {
      throw InvalidResourceBlacklistRequestException(`Cannot add ${ANY_LOCATION} to the blacklist!`);
    }

    attempt.noteProgress(progress, trackingUrl);
    if (blacklist) scheduler.updateBlacklist(claimant, blacklist.additions, blacklist.removals);
    scheduler.request(claimant, rows);
    for (const id of releases) this.#release(id);
    if (bringsChange(request)) containers.allocateSoon();
    containers.allocateIfDue();
  }

  #release(id: ContainerId): void {
    const { containers } = this.context;
    const { application } = this.attempt;
    const key = formatContainerId(id);
    const container = containers.withKey(key);
    if (application.holdings.absent.has(key))
      application.containerEnded(key, { exitStatus: ExitStatus.aborted, diagnostics: RELEASED });
    else if (container && container.state !== 'allocated') containers.revoke(container, RELEASED);
  }

  #checkOwnership(id: ContainerId): void {
    if (formatApplicationId(applicationOf(id)) === this.attempt.application.key) return;
    throw InvalidContainerReleaseException(
      `Cannot release container : ${formatContainerId(id)} not belonging to this application attempt : ${this.attempt.key}`,
    );
  }

  /** Only an idle poll is held: an ApplicationMaster that has just said something may have more to say. */
  #isWorthHolding(request: Request): boolean {
    const hasNews =
      this.#granted.size + this.attempt.application.holdings.ended.size + this.#changedNodes.size > 0;
    return !hasNews && !bringsChange(request) && this.claimant.hasAsks;
  }

  #respond(): Response {
    const { scheduler } = this.context;
    const { holdings, priority } = this.attempt.application;
    const granted = [...this.#granted].map((container) => acquire(this.context, container));
    this.#toldEnded = [...holdings.ended.keys()];
    this.#last = {
      responseId: nextResponseId(this.#last.responseId),
      allocatedContainers: granted.map(({ record, token }) => toContainer(record, token)),
      nmTokens: this.#newNodeTokens(granted.map(({ record }) => record)),
      completedContainers: [...holdings.ended.values()].map(({ id, end }) => ({
        containerId: id,
        state: 'C_COMPLETE',
        ...end,
      })),
      updatedNodes: [...this.#changedNodes].map((node) => ({
        ...nodeReport(node),
        updateType: updateTypeOf(node),
      })),
      headroom: this.attempt.isOver ? NO_RESOURCES : scheduler.headroom(this.claimant),
      preemption: preemptionMessage(this.context, this.attempt.containers),
      numClusterNodes: scheduler.nodeCount,
      applicationPriority: { priority },
    };
    this.#granted.clear();
    this.#changedNodes.clear();
    return this.#last;
  }

  #newNodeTokens(containers: readonly ContainerRecord[]): Encodable<typeof NodeToken>[] {
    const { id, application } = this.attempt;
    return containers.flatMap(({ nodeId }) => {
      const address = formatAddress(nodeId);
      if (this.#nodesWithToken.has(address)) return [];
      this.#nodesWithToken.add(address);
      return { nodeId, token: this.context.tokens.issueNmToken(id, nodeId, application.submission.user) };
    });
  }
}

function toContainer(record: ContainerRecord, containerToken?: Token): Container {
  const { id, nodeId, nodeHttpAddress, size, priority, requestId } = record;
  return {
    id,
    nodeId,
    nodeHttpAddress,
    resource: size,
    priority: { priority },
    allocationRequestId: requestId,
    containerToken,
  };
}

function updateTypeOf({ state }: ClusterNode): 'NODE_USABLE' | 'NODE_DECOMMISSIONING' | 'NODE_UNUSABLE' {
  if (state === 'RUNNING') return 'NODE_USABLE';
  return state === 'DECOMMISSIONING' ? 'NODE_DECOMMISSIONING' : 'NODE_UNUSABLE';
}

function bringsChange({ asks, releases, blacklist }: Request): boolean {
  return [asks, releases, blacklist?.additions, blacklist?.removals].some((items) => items?.length);
}

function nextResponseId(id: number): number {
  return (id + 1) & 0x7fffffff;
}

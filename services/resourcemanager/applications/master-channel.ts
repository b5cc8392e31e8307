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
import { applicationOf, attemptOf, formatContainerId } from '../../../shared/yarn/ids.ts';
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
import type { Attempt } from './attempt.ts';
import type { AbsentContainer } from './holdings.ts';
import { containerTokenOf } from './launch.ts';

type Request = Decoded<typeof AllocateRequest>;
type Response = Encodable<typeof AllocateResponse> & Readonly<{ responseId: number }>;
type Greeting = Encodable<typeof RegisterResponse>;

const RELEASED = 'Container released by application';

/** The `allocate` conversation with one registered ApplicationMaster. Each piece of news is told once. */
export class MasterChannel {
  readonly #granted = new Set<LiveContainer>();
  /** Of earlier attempts, whose nodes came back only after the greeting. */
  readonly #inheritedLate = new Set<LiveContainer>();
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
      inheritedContainers: inherited.map((container) => toContainer(container)),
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

  announceAdoption(container: LiveContainer): void {
    if (attemptOf(container.id).attemptId === this.attempt.id.attemptId) return;
    this.#inheritedLate.add(container);
    this.#held.answerSoon();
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
    this.#release(releases);
    if (bringsChange(request)) containers.allocateSoon();
    containers.allocateIfDue();
  }

  #release(ids: readonly ContainerId[]): void {
    const { containers } = this.context;
    const { application } = this.attempt;
    const live: LiveContainer[] = [];
    const absent: AbsentContainer[] = [];
    for (const key of new Set(ids.map(formatContainerId))) {
      const container = application.holdings.live.get(key);
      const awaited = application.holdings.absent.get(key);
      if (container && container.state !== 'allocated') live.push(container);
      else if (awaited) absent.push(awaited);
    }
    containers.takeBack(live, RELEASED);
    application.containersEnded([...live, ...absent], {
      exitStatus: ExitStatus.aborted,
      diagnostics: RELEASED,
    });
  }

  #checkOwnership(id: ContainerId): void {
    const [owner, own] = [applicationOf(id), this.attempt.application.submission.id];
    if (owner.id === own.id && owner.clusterTimestamp === own.clusterTimestamp) return;
    throw InvalidContainerReleaseException(
      `Cannot release container : ${formatContainerId(id)} not belonging to this application attempt : ${this.attempt.key}`,
    );
  }

  /** Only an idle poll is held: an ApplicationMaster that has just said something may have more to say. */
  #isWorthHolding(request: Request): boolean {
    const news = [
      this.#granted,
      this.#inheritedLate,
      this.attempt.application.holdings.ended,
      this.#changedNodes,
    ];
    const hasNews = news.some(({ size }) => size > 0);
    return !hasNews && !bringsChange(request) && this.claimant.hasAsks;
  }

  #respond(): Response {
    const { scheduler, containers } = this.context;
    const { application } = this.attempt;
    const { holdings, priority } = application;
    const granted = [...this.#granted];
    const inherited = [...this.#inheritedLate].filter(({ state }) => state !== 'ended');
    containers.noteHandedOut(application, granted);
    this.#toldEnded = [...holdings.ended.keys()];
    this.#last = {
      responseId: nextResponseId(this.#last.responseId),
      allocatedContainers: granted.map((each) => toContainer(each, containerTokenOf(this.context, each))),
      inheritedContainers: inherited.map((each) => toContainer(each)),
      nmTokens: this.#newNodeTokens([...granted, ...inherited]),
      completedContainers: [...holdings.ended.values()],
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
    this.#inheritedLate.clear();
    this.#changedNodes.clear();
    return this.#last;
  }

  #newNodeTokens(containers: readonly LiveContainer[]): Encodable<typeof NodeToken>[] {
    const { id, application } = this.attempt;
    const tokens: Encodable<typeof NodeToken>[] = [];
    for (const { node } of containers) {
      if (this.#nodesWithToken.has(node.id)) continue;
      this.#nodesWithToken.add(node.id);
      const { nodeId } = node;
      tokens.push({
        nodeId,
        token: this.context.tokens.issueNmToken(id, nodeId, application.submission.user),
      });
    }
    return tokens;
  }
}

function toContainer({ id, node, grant }: LiveContainer, containerToken?: Token): Container {
  const { size, priority, requestId } = grant;
  return {
    id,
    nodeId: node.nodeId,
    nodeHttpAddress: node.httpAddress,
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

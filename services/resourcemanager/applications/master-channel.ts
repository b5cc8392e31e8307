import type { Decoded, Encodable } from '../../../shared/protocol/schema.ts';
import type { AllocateRequest, AllocateResponse } from '../../../shared/protocol/yarn/application-master.ts';
import {
  InvalidApplicationMasterRequestException,
  InvalidContainerReleaseException,
  InvalidResourceBlacklistRequestException,
} from '../../../shared/protocol/yarn/exceptions.ts';
import {
  ANY_LOCATION,
  type Container,
  type ContainerId,
  type ContainerStatus,
} from '../../../shared/protocol/yarn/records.ts';
import { attemptOf, formatAttemptId, formatContainerId } from '../../../shared/yarn/ids.ts';
import type { ClusterNode } from '../cluster-node.ts';
import type { LiveContainer } from '../containers.ts';
import type { Context } from '../context.ts';
import { HeldCall } from '../held-call.ts';
import { preemptionMessage } from '../preemption/message.ts';
import { nodeReport } from '../reports.ts';
import { checkedRequest } from '../requests.ts';
import type { Attempt } from './attempt.ts';
import { acquire } from './launch.ts';

type Request = Decoded<typeof AllocateRequest>;
type Response = Encodable<typeof AllocateResponse> & Readonly<{ responseId: number }>;

/** The `allocate` conversation with one registered ApplicationMaster. Each piece of news is told once. */
export class MasterChannel {
  readonly #granted = new Set<LiveContainer>();
  readonly #ended: ContainerStatus[] = [];
  readonly #lostNodes: ClusterNode[] = [];
  readonly #nodesWithToken = new WeakSet<ClusterNode>();
  readonly #held: HeldCall<Response>;
  #last: Response = { responseId: 0 };

  constructor(
    private readonly context: Context,
    private readonly attempt: Attempt,
  ) {
    this.#held = new HeldCall(context.host.clock, () => this.#respond());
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
    if (this.attempt.state === 'RUNNING') this.#apply(request);
    return this.#isWorthHolding(request)
      ? this.#held.hold(this.context.settings.allocateHoldMs)
      : this.#respond();
  }

  answerHeldCall(): void {
    this.#held.answer();
  }

  announceGrant(container: LiveContainer): void {
    this.#granted.add(container);
    this.#held.answerSoon();
  }

  withdrawGrant(container: LiveContainer): void {
    this.#granted.delete(container);
  }

  announceEnd(status: ContainerStatus): void {
    this.#ended.push(status);
    this.#held.answerSoon();
  }

  announceLoss(node: ClusterNode): void {
    this.#lostNodes.push(node);
    this.#held.answerSoon();
  }

  /** Checks the whole request before it changes anything. */
  #apply(request: Request): void {
    const { asks, releases, blacklist, progress, trackingUrl } = request;
    const { scheduler, containers, settings } = this.context;
    const { attempt } = this;
    const rows = asks.map((ask) => checkedRequest(ask, settings));
    for (const id of releases) this.#checkOwnership(id);
    if (blacklist?.additions.includes(ANY_LOCATION)) {
      throw InvalidResourceBlacklistRequestException(`Cannot add ${ANY_LOCATION} to the blacklist!`);
    }

    attempt.progress = Math.min(Math.max(progress || 0, 0), 1);
    if (trackingUrl) attempt.master = { ...attempt.master, trackingUrl };
    if (blacklist) scheduler.updateBlacklist(attempt.claimant, blacklist.additions, blacklist.removals);
    scheduler.request(attempt.claimant, rows);
    for (const id of releases) {
      const container = containers.find(id);
      if (container && container.state !== 'allocated')
        containers.revoke(container, 'Container released by application');
    }
    if (bringsChange(request)) containers.allocateSoon();
    containers.allocateIfDue();
  }

  #checkOwnership(id: ContainerId): void {
    if (formatAttemptId(attemptOf(id)) === this.attempt.key) return;
    throw InvalidContainerReleaseException(
      `Cannot release container : ${formatContainerId(id)} not belonging to this application attempt : ${this.attempt.key}`,
    );
  }

  /** Only an idle poll is held: an ApplicationMaster that has just said something may have more to say. */
  #isWorthHolding(request: Request): boolean {
    const hasNews = this.#granted.size + this.#ended.length + this.#lostNodes.length > 0;
    return !hasNews && !bringsChange(request) && this.attempt.claimant.hasAsks;
  }

  #respond(): Response {
    const { scheduler, tokens } = this.context;
    const { id, claimant, application } = this.attempt;
    const granted = [...this.#granted];
    this.#granted.clear();
    const newNodes = [...new Set(granted.map(({ node }) => node))].filter(
      (node) => !this.#nodesWithToken.has(node),
    );
    for (const node of newNodes) this.#nodesWithToken.add(node);

    this.#last = {
      responseId: nextResponseId(this.#last.responseId),
      allocatedContainers: granted.map((container) => this.#handOver(container)),
      nmTokens: newNodes.map(({ nodeId }) => ({
        nodeId,
        token: tokens.issueNmToken(id, nodeId, application.submission.user),
      })),
      completedContainers: this.#ended.splice(0),
      updatedNodes: this.#lostNodes
        .splice(0)
        .map((node) => ({ ...nodeReport(node), updateType: 'NODE_UNUSABLE' })),
      headroom: scheduler.headroom(claimant),
      preemption: preemptionMessage(this.context, this.attempt.containers),
      numClusterNodes: scheduler.nodeCount,
    };
    return this.#last;
  }

  #handOver(container: LiveContainer): Container {
    const { id, node, grant } = container;
    return {
      id,
      nodeId: node.nodeId,
      nodeHttpAddress: node.httpAddress,
      resource: grant.size,
      priority: { priority: grant.priority },
      allocationRequestId: grant.requestId,
      containerToken: acquire(this.context, container),
    };
  }
}

function bringsChange({ asks, releases, blacklist }: Request): boolean {
  return [asks, releases, blacklist?.additions, blacklist?.removals].some((items) => items?.length);
}

function nextResponseId(id: number): number {
  return (id + 1) & 0x7fffffff;
}

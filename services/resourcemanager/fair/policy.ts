import type { Person } from '../../../shared/config/access-list.ts';
import type { Configuration } from '../../../shared/config/configuration.ts';
import type { Resource } from '../../../shared/protocol/yarn/records.ts';
import type { Account } from '../scheduler/account.ts';
import type { Ask } from '../scheduler/ask.ts';
import { DOMINANT, fraction } from '../scheduler/calculator.ts';
import type { Claim, Claimant } from '../scheduler/claimant.ts';
import { NO_LABEL } from '../scheduler/partition.ts';
import type { LocalityDelays } from '../scheduler/placement.ts';
import type { Applicant, Limit, Policy, QueueStanding, QueueTerms, Routing } from '../scheduler/policy.ts';
import type { Queue } from '../scheduler/queue.ts';
import type { QueueLayout, QueueTree } from '../scheduler/queue-tree.ts';
import { eachKind, lesser, minus, NO_RESOURCES, plus } from '../scheduler/resources.ts';
import { Allocations, type Sharing } from './allocations.ts';
import { neededOfMinimum } from './demand.ts';
import { type Contender, compareByDominantShare, compareByMemory } from './ordering.ts';
import { impliedRules } from './placement-rules.ts';
import { FairPreemption } from './preemption.ts';
import { FairQueues, permits } from './queues.ts';
import { type FairSettings, readFairSettings } from './settings.ts';
import { calculatorOf, FairShares } from './shares.ts';

/** The rules of Hadoop's FairScheduler. */
export class FairPolicy implements Policy {
  readonly name = 'FairScheduler';
  /** Whatever a queue's `schedulingPolicy`, a container needs both its memory and its cores. */
  readonly calculator = DOMINANT;
  readonly increment: Resource;
  readonly queues: FairQueues;
  readonly shares: FairShares;
  readonly preemption: FairPreemption | undefined;
  readonly #settings: FairSettings;
  readonly #allocations: Allocations;

  constructor(config: Configuration) {
    const settings = readFairSettings(config);
    const allocations = new Allocations(settings.allocations);
    for (const element of allocations.unhonoured) config.noteUnhonoured(`${element} of the allocation file`);
    const implied = impliedRules({ create: settings.allowsUndeclared, byUser: settings.userAsDefault });
    this.increment = settings.increment;
    this.#settings = settings;
    this.#allocations = allocations;
    this.queues = new FairQueues(allocations, allocations.placementRules ?? implied);
    this.shares = new FairShares(this.queues, settings.weighsBySize);
    this.preemption = settings.preempts
      ? new FairPreemption(settings, this, this.queues, this.shares)
      : undefined;
  }

  layout(current: QueueTree): QueueLayout {
    return this.queues.layout(current);
  }

  standing(account: Account): QueueStanding {
    const { total } = account.partition;
    const guarantee = this.shares.instantaneous(account);
    const maximum = lesser(this.queues.maximumOf(account), total);
    return {
      guarantee,
      maximum,
      steadyShare: this.shares.steady(account),
      guaranteedShare: fraction(guarantee.memoryMb, total.memoryMb),
      maximumShare: total.memoryMb === 0 ? 1 : maximum.memoryMb / total.memoryMb,
      stopped: false,
    };
  }

  terms(queue: Queue): QueueTerms {
    const { maximumSize } = this.queues.rulesOf(queue);
    return { maximumSize, defaultLabel: NO_LABEL, defaultPriority: 0 };
  }

  route(applicant: Applicant, queues: QueueTree): Routing {
    return this.queues.route(applicant, queues);
  }

  permits(person: Person, access: 'submit' | 'administer', queue: Queue): boolean {
    return permits(this.queues.rulesOf(queue), person, access);
  }

  refusal(queue: Queue): string | undefined {
    if (!this.queues.takesApplications(queue)) return `${queue.path} is not a leaf queue`;
    const { maximum, minimum } = this.queues.rulesOf(queue);
    const isClosed = maximum.memoryMb + minimum.memoryMb === 0 || maximum.vcores + minimum.vcores === 0;
    return isClosed ? `Queue ${queue.path} has zero amount of resource in its maxResources` : undefined;
  }

  /** Only the queues that it would be new to can be put over a limit. */
  refusalOfMove({ queue: origin, active, claims }: Claimant, leaf: Queue): string | undefined {
    for (const queue of leaf.lineage.filter((each) => !origin.lineage.includes(each))) {
      if (active && this.#isFull(queue)) return `would violate the maxRunningApps of queue ${queue.path}`;
      for (const { partition, used } of claims.values()) {
        if (this.limitOnQueue(queue.accountIn(partition), used))
          return `would violate the maxResources of queue ${queue.path}`;
      }
    }
    return undefined;
  }

  mayUseLabel(): boolean {
    return true;
  }

  compareQueues(a: Account, b: Account): number {
    const { sharing } = this.queues.rulesOf(a.queue.parent ?? a.queue);
    const order = compare(sharing, this.#queueAsContender(a, sharing), this.#queueAsContender(b, sharing), a);
    return order || (a.queue.name < b.queue.name ? -1 : 1);
  }

  /** As in Hadoop, the priorities of applications play no part. */
  compareClaims(a: Claim, b: Claim): number {
    const { sharing } = this.queues.rulesOf(a.account.queue);
    const order =
      sharing === 'fifo'
        ? 0
        : compare(sharing, this.#claimAsContender(a), this.#claimAsContender(b), a.account);
    return order || a.claimant.order - b.claimant.order;
  }

  limitOnActivating({ queue: leaf, user }: Claimant): Limit | undefined {
    const limit = this.#allocations.maxRunningOf(user);
    const used = leaf.activeByUser.get(user) ?? 0;
    if (used >= limit)
      return { kind: 'user-running', queue: leaf, limit, used, key: keyOf('maxRunningApps', `user ${user}`) };
    const full = leaf.lineage.find((queue) => this.#isFull(queue));
    return (
      full && {
        kind: 'queue-running',
        queue: full,
        limit: this.queues.rulesOf(full).maxRunning,
        used: full.activeApplications,
        key: keyOf('maxRunningApps', `queue ${full.path}`),
      }
    );
  }

  limitOnQueue(account: Account, size: Resource): Limit | undefined {
    const used = account.held;
    const maximum = this.queues.maximumOf(account);
    if (DOMINANT.fits(plus(used, size), maximum)) return undefined;
    const { queue, partition } = account;
    const limit = lesser(maximum, partition.total);
    return { kind: 'queue-maximum', queue, limit, used, key: this.#keyOfMaximum(queue) };
  }

  /**
   * The limit on ApplicationMasters follows the fair share, so it is checked when a master's turn comes.
   * An application that it holds back counts as running.
   */
  limitOnUser({ account, claimant }: Claim): Limit | undefined {
    const { queue, runningMasters } = account;
    const { masterShare } = this.queues.rulesOf(queue);
    const awaitsMaster = claimant.used.containers === 0 && !claimant.unmanaged;
    if (!awaitsMaster || masterShare === Number.POSITIVE_INFINITY) return undefined;
    const share = this.shares.instantaneous(account);
    const maximum = this.queues.maximumOf(account);
    const free = freeAround(account);
    // In a kind of which the queue has no share, such as cores under `fair`, what is free stands in.
    const limit = eachKind((kind) =>
      Math.ceil((share[kind] || Math.min(free[kind], maximum[kind])) * masterShare),
    );
    if (DOMINANT.fits(plus(runningMasters, claimant.masterSize), limit)) return undefined;
    return {
      kind: 'queue-masters',
      queue,
      limit,
      used: runningMasters.resource,
      key: keyOf('maxAMShare', `queue ${queue.path}`),
    };
  }

  /** As in Hadoop, it ends at the queue's fair share, although more may be granted. */
  headroom({ account }: Claim): Resource {
    const share = this.shares.instantaneous(account);
    const sharesCores = this.queues.rulesOf(account.queue).sharing === 'drf';
    const vcores = sharesCores ? share.vcores : this.queues.maximumOf(account).vcores;
    return minus({ memoryMb: share.memoryMb, vcores }, account.held);
  }

  /** A threshold is the part of the cluster whose heartbeats an ask lets pass. These are the times that they would take. */
  localityDelays({ locationCount }: Ask): LocalityDelays {
    const { delaysByTime, nodeDelayMs, rackDelayMs, nodeThreshold, rackThreshold, heartbeatMs } =
      this.#settings;
    const nodeMs = delaysByTime ? nodeDelayMs : Math.min(nodeThreshold, 1) * heartbeatMs;
    const rackMs = delaysByTime ? rackDelayMs : Math.min(rackThreshold, 1) * heartbeatMs;
    if (locationCount === 0 || nodeMs < 0 || rackMs < 0) return { rackMs: 0, anywhereMs: 0 };
    return { rackMs: nodeMs, anywhereMs: nodeMs + rackMs };
  }

  /** Only for a large container, of an application that is below its share. */
  mostReservations({ claim, size }: Ask): number {
    const { increment, reservationMultiple, reservableNodes } = this.#settings;
    const { account, partition, used } = claim;
    const calculator = calculatorOf(this.queues.rulesOf(account.queue).sharing);
    const { total } = partition;
    const large = eachKind((kind) => Math.floor(increment[kind] * reservationMultiple));
    if (calculator.compare(size, large, total) < 0) return 0;
    const share = this.shares.within(account)(claim);
    if (calculator.share(used, total) >= calculator.share(share, total)) return 0;
    return Math.ceil(Math.fround(partition.size * reservableNodes));
  }

  #keyOfMaximum(queue: Queue): string {
    const { parent } = queue;
    const isFromParent =
      parent && !this.queues.rulesOf(queue).declared && this.queues.rulesOf(parent).childMaximum;
    return isFromParent
      ? keyOf('maxChildResources', `queue ${parent.path}`)
      : keyOf('maxResources', `queue ${queue.path}`);
  }

  #isFull(queue: Queue): boolean {
    return queue.activeApplications >= this.queues.rulesOf(queue).maxRunning;
  }

  /** Under `fair`, a minimum counts only as far as there is demand for it. */
  #queueAsContender(account: Account, sharing: Sharing): Contender {
    const { weight, minimum } = this.queues.rulesOf(account.queue);
    const held = account.held;
    if (sharing === 'drf' || held.memoryMb >= minimum.memoryMb) return { held, weight, minimum };
    return {
      held,
      weight,
      minimum: { memoryMb: neededOfMinimum(this.queues, account, 'memoryMb'), vcores: 0 },
    };
  }

  #claimAsContender(claim: Claim): Contender {
    return { held: claim.used, weight: this.shares.weightOf(claim), minimum: NO_RESOURCES };
  }
}

function compare(sharing: Sharing, a: Contender, b: Contender, { partition }: Account): number {
  return sharing === 'drf' ? compareByDominantShare(a, b, partition.total) : compareByMemory(a, b);
}

function freeAround(account: Account): Resource {
  return minus(account.partition.total, (account.lineage.at(-1) ?? account).held);
}

function keyOf(element: string, owner: string): string {
  return `${element} of ${owner} in fair-scheduler.xml`;
}

import type { Person } from '../../../shared/config/access-list.ts';
import type { Configuration } from '../../../shared/config/configuration.ts';
import type { Resource } from '../../../shared/protocol/yarn/records.ts';
import { CapacityPreemption } from '../preemption/capacity-preemption.ts';
import { readCapacityPreemption } from '../preemption/capacity-settings.ts';
import type { Account } from '../scheduler/account.ts';
import type { Ask } from '../scheduler/ask.ts';
import { type Calculator, DOMINANT } from '../scheduler/calculator.ts';
import type { Claim, Claimant } from '../scheduler/claimant.ts';
import type { LocalityDelays } from '../scheduler/placement.ts';
import type { Applicant, Limit, Policy, QueueStanding, QueueTerms, Routing } from '../scheduler/policy.ts';
import type { Queue } from '../scheduler/queue.ts';
import type { QueueLayout, QueueTree } from '../scheduler/queue-tree.ts';
import { eachKind, lesser, minus, plus, roundDown } from '../scheduler/resources.ts';
import { labelled } from './keys.ts';
import { Limits } from './limits.ts';
import { readMappings } from './mappings.ts';
import { compareClaims, compareQueues } from './ordering.ts';
import { Router } from './router.ts';
import { Rulebook } from './rulebook.ts';
import { reaches } from './rules.ts';
import { type CapacitySettings, maxParallelKey, readCapacitySettings, withQueues } from './settings.ts';
import { Shares } from './shares.ts';

/** The rules of Hadoop's CapacityScheduler. */
export class CapacityPolicy implements Policy {
  readonly name = 'CapacityScheduler';
  readonly savesUpAtMaximum = true;
  readonly calculator: Calculator;
  readonly preemption: CapacityPreemption | undefined;
  readonly #settings: CapacitySettings;
  readonly rulebook: Rulebook;
  readonly #shares: Shares;
  readonly limits: Limits;
  readonly #router: Router;

  /** Throws a `ConfigurationError` that names the queue, the key and the reason. */
  constructor(given: Configuration) {
    const config = withQueues(given);
    this.#settings = readCapacitySettings(config);
    this.calculator = this.#settings.calculator;
    this.rulebook = new Rulebook(config, this.#settings);
    this.#shares = new Shares(this.rulebook);
    this.limits = new Limits(this.rulebook, this.#shares);
    this.#router = new Router(this.rulebook, readMappings(config), () => this.#shares.forget());
    const preemption = readCapacityPreemption(config);
    this.preemption =
      preemption &&
      new CapacityPreemption(preemption, this, ({ account, user }) => this.limits.onUser(account, user));
  }

  layout(current: QueueTree, former?: Policy): QueueLayout {
    if (!(former instanceof CapacityPolicy)) return this.rulebook.layout(current);
    this.rulebook.checkFollows(former.rulebook, current);
    return this.rulebook.layout(current, former.rulebook);
  }

  standing(account: Account): QueueStanding {
    return this.#shares.of(account).standing;
  }

  terms(queue: Queue): QueueTerms {
    const { terms } = this.rulebook.of(queue);
    return { ...terms, defaultLifetimeMs: terms.defaultLifetimeMs ?? terms.maximumLifetimeMs };
  }

  route(applicant: Applicant, queues: QueueTree): Routing {
    return this.#router.route(applicant, queues);
  }

  permits(person: Person, access: 'submit' | 'administer', { lineage }: Queue): boolean {
    return lineage.some((queue) => this.rulebook.of(queue).access[access](person));
  }

  mayUseLabel(queue: Queue, label: string): boolean {
    return reaches(this.rulebook.of(queue).labels, label);
  }

  mostReservations({ count }: Ask): number {
    return count;
  }

  refusal(queue: Queue, user: string): string | undefined {
    const { leaf, stopped, madeBy } = this.rulebook.of(queue);
    if (leaf === undefined) return `Queue ${queue.path} is not a leaf queue`;
    if (stopped) return `Queue ${queue.path} is STOPPED`;
    const root = queue.lineage.at(-1) ?? queue;
    const full = ({ path, applications }: Queue): string =>
      `Queue ${path} already has ${applications} applications`;
    if (root.applications >= this.#settings.maxApplications) return full(root);
    // Its guarantee comes and goes, and with it would the room for applications.
    if (madeBy === 'managed') return undefined;
    const { inAll, perUser } = this.mostApplications(queue);
    if (queue.applications >= inAll) return full(queue);
    const owned = queue.applicationsByUser.get(user) ?? 0;
    return owned >= perUser
      ? `Queue ${queue.path} already has ${owned} applications from user ${user}`
      : undefined;
  }

  mostApplications(leaf: Queue): Readonly<{ inAll: number; perUser: number }> {
    const { maxApplications, minimumUserPercent, userLimitFactor } = this.rulebook.ofLeaf(leaf);
    const inAll = maxApplications ?? this.#shareOfApplications(leaf, leaf.lineage.at(-1) ?? leaf);
    const userShare = Number.isFinite(userLimitFactor)
      ? Math.min((minimumUserPercent / 100) * userLimitFactor, 1)
      : 1;
    return { inAll, perUser: Math.trunc(Math.fround(inAll * userShare)) };
  }

  compareQueues(a: Account, b: Account): number {
    return compareQueues(a, b, this.#shares);
  }

  compareClaims(a: Claim, b: Claim): number {
    return compareClaims(a.claimant, b.claimant, this.rulebook.ofLeaf(a.account.queue));
  }

  limitOnActivating(claimant: Claimant): Limit | undefined {
    return this.#limitOnParallel(claimant) ?? this.#limitOnMasters(claimant);
  }

  limitOnQueue(account: Account, size: Resource): Limit | undefined {
    const { maximum } = this.standing(account);
    if (this.calculator.fits(plus(account.used, size), maximum)) return undefined;
    const key = labelled(account.partition.label, 'maximum-capacity');
    return this.#limit('queue-maximum', account.queue, maximum, account.used, key);
  }

  /** As in Hadoop, a user is stopped only when already past the limit, so one container may overshoot it. */
  limitOnUser({ account, user, partition }: Claim): Limit | undefined {
    const limit = this.limits.onUser(account, user);
    if (this.calculator.compare(user.used, limit, partition.total) <= 0) return undefined;
    const [due, ceiling] = [this.limits.dueToEachUser(account), this.limits.userCeiling(account)];
    const isShared = this.calculator.compare(due, ceiling, partition.total) < 0;
    const key = isShared ? 'minimum-user-limit-percent' : 'user-limit-factor';
    return this.#limit('user-limit', account.queue, limit, user.used, key);
  }

  headroom({ account, user, partition }: Claim): Resource {
    const room = lesser(minus(this.limits.onUser(account, user), user.used), this.limits.room(account));
    const rounded = eachKind((kind) => roundDown(room[kind], partition.minimum[kind]));
    return this.calculator === DOMINANT ? rounded : { ...rounded, vcores: partition.total.vcores };
  }

  /** Hadoop counts the node heartbeats that an ask lets pass. These are the times that they would take. */
  localityDelays({ count, locationCount, claim }: Ask): LocalityDelays {
    const { nodeLocalityDelay, rackLocalityAdditionalDelay, heartbeatMs } = this.#settings;
    if (locationCount === 0) return { rackMs: 0, anywhereMs: 0 };
    const nodes = claim.partition.size;
    const timeOfMs = (misses: number): number =>
      (Math.floor(Math.min(Math.max(misses, 0), nodes)) / nodes) * heartbeatMs;
    const missesForAnywhere =
      rackLocalityAdditionalDelay >= 0
        ? nodeLocalityDelay + rackLocalityAdditionalDelay
        : (count * Math.min(locationCount, nodes)) / nodes;
    return { rackMs: timeOfMs(nodeLocalityDelay), anywhereMs: timeOfMs(missesForAnywhere) };
  }

  /** By its guarantee in the partition where that is greatest. */
  #shareOfApplications(leaf: Queue, root: Queue): number {
    const { maxApplications, maxApplicationsPerLeaf } = this.#settings;
    if (maxApplicationsPerLeaf > 0) return maxApplicationsPerLeaf;
    const shares = root.accounts.map(
      ({ partition }) => this.standing(leaf.accountIn(partition)).guaranteedShare,
    );
    return Math.trunc(Math.fround(maxApplications * Math.max(...shares)));
  }

  #limitOnParallel({ queue: leaf, user }: Claimant): Limit | undefined {
    const { maxParallelByUser, maxParallelPerUser } = this.#settings;
    const limit = maxParallelByUser.get(user) ?? maxParallelPerUser ?? Number.POSITIVE_INFINITY;
    const used = leaf.activeByUser.get(user) ?? 0;
    if (used >= limit) return { kind: 'user-running', queue: leaf, limit, used, key: maxParallelKey(user) };
    const mostIn = (queue: Queue): number => this.rulebook.of(queue).maxParallel;
    const full = leaf.lineage.find((queue) => queue.activeApplications >= mostIn(queue));
    return (
      full && this.#limit('queue-running', full, mostIn(full), full.activeApplications, 'max-parallel-apps')
    );
  }

  #limitOnMasters({ home: { account, user, partition }, masterSize, queue }: Claimant): Limit | undefined {
    // Otherwise a limit that is smaller than one ApplicationMaster would stop the queue for good.
    if (account.masters.containers === 0) return undefined;
    const key = labelled(partition.label, 'maximum-am-resource-percent');
    const check = (kind: Limit['kind'], used: Resource, limit: Resource): Limit | undefined =>
      this.calculator.fits(plus(used, masterSize), limit)
        ? undefined
        : this.#limit(kind, queue, limit, used, key);
    return (
      check('queue-masters', account.masters, this.limits.onMasters(account)) ??
      check('user-masters', user.masters, this.limits.onMastersOf(account, user))
    );
  }

  #limit(kind: Limit['kind'], queue: Queue, limit: Limit['limit'], used: Limit['used'], key: string): Limit {
    return { kind, queue, limit, used, key: this.rulebook.of(queue).keys.fullKey(key) };
  }
}

// Why an application waits, in one sentence: what binds, the numbers, and what to change.
import type { Resource } from '../../shared/protocol/yarn/records.ts';
import { WAITING } from '../../shared/yarn/waiting.ts';
import type { Application } from './applications/application.ts';
import type { Ask } from './scheduler/ask.ts';
import { MEMORY_ONLY } from './scheduler/calculator.ts';
import type { Claimant } from './scheduler/claimant.ts';
import { NO_LABEL, type Partition, type PoolNode } from './scheduler/partition.ts';
import type { Limit, Policy } from './scheduler/policy.ts';
import { plus } from './scheduler/resources.ts';
import type { Scheduler } from './scheduler/scheduler.ts';

const MOST_NAMED = 3;
const NODE_SIZE = 'yarn.nodemanager.resource';

type Advice = Readonly<{ delayKeys: string; enablePreemption: string; preemptsWhen: string }>;

const ADVICE: Readonly<Record<Policy['name'], Advice>> = {
  CapacityScheduler: {
    delayKeys: 'yarn.scheduler.capacity.node-locality-delay',
    enablePreemption: 'set yarn.resourcemanager.scheduler.monitor.enable to true',
    preemptsWhen: '',
  },
  FairScheduler: {
    delayKeys: 'yarn.scheduler.fair.locality.threshold.node and yarn.scheduler.fair.locality.threshold.rack',
    enablePreemption:
      'set yarn.scheduler.fair.preemption to true, and give the queue a fairSharePreemptionTimeout',
    preemptsWhen: ', if it has a fairSharePreemptionTimeout',
  },
};

/** Undefined unless it waits for the scheduler: for its ApplicationMaster's container, or for any other. */
export function explain({ attempt, claimant }: Application, scheduler: Scheduler): string | undefined {
  if (attempt === undefined || claimant === undefined) return undefined;
  const ask = [...claimant.claims.values()].flatMap(({ asks }) => asks.inOrder.slice(0, 1))[0];
  if (ask === undefined) return undefined;
  const wait = new Wait(scheduler, ask);
  const wanted =
    attempt.state === 'SCHEDULED' ? "the ApplicationMaster's container" : counted(ask.count, 'container');
  return `${WAITING}${wanted} of ${wait.amount(ask.size)}: ${wait.cause()}.`;
}

/** The most urgent ask of an application, and what stands in its way. */
class Wait {
  readonly #claimant: Claimant;
  readonly #partition: Partition;
  /** What follows the word "node" or "nodes". */
  readonly #labelled: string;

  constructor(
    private readonly scheduler: Scheduler,
    private readonly ask: Ask,
  ) {
    this.#claimant = ask.claim.claimant;
    this.#partition = ask.claim.partition;
    const { label } = this.#partition;
    if (label !== NO_LABEL) this.#labelled = ` with the label ${label}`;
    else this.#labelled = scheduler.nodeCount > this.#partition.size ? ' without a label' : '';
  }

  /** What no setting of a queue would cure comes first. */
  cause(): string {
    return this.#noNodeWillDo() ?? this.#limitReached() ?? this.#noRoom();
  }

  /** Cores are named only where they count. */
  amount(amount: Resource | number, calculator = this.scheduler.policy.calculator): string {
    if (typeof amount === 'number') return counted(amount, 'application');
    const memory = `${amount.memoryMb} MB`;
    return calculator === MEMORY_ONLY ? memory : `${memory} and ${counted(amount.vcores, 'vcore')}`;
  }

  #noNodeWillDo(): string | undefined {
    const { ask } = this;
    const { label, nodes } = this.#partition;
    for (const node of nodes) if (this.#couldHold(node) && ask.accepts(node)) return undefined;

    const open = [...nodes].filter(({ draining }) => !draining);
    if (open.length === 0) {
      const cure =
        this.#labelled === ''
          ? 'see yarn node -list -all'
          : `change that with yarn rmadmin -replaceLabelsOnNode NODE=${label}`;
      return `there is no running node${this.#labelled}; ${cure}`;
    }
    const largeEnough = open.filter((node) => this.#couldHold(node));
    if (largeEnough.length === 0) {
      const largest = open
        .map(({ capability }) => capability)
        .reduce((a, b) => (b.memoryMb > a.memoryMb ? b : a));
      const key = largest.memoryMb < ask.size.memoryMb ? 'memory-mb' : 'cpu-vcores';
      return `the largest node${this.#labelled} has only ${this.amount(largest)}; ask for less, or raise ${NODE_SIZE}.${key}`;
    }
    const { blacklist } = this.#claimant;
    if (largeEnough.every((node) => node.isOn(blacklist))) {
      return `every node${this.#labelled} that is large enough is on its blacklist (${someOf([...blacklist])}); the application has to take one off`;
    }
    return `it accepts only ${someOf(ask.places)}, where no running node${this.#labelled} is large enough and off its blacklist; ask with relaxLocality`;
  }

  #limitReached(): string | undefined {
    const { policy } = this.scheduler;
    const limit = this.#claimant.active
      ? (this.#maximumReached() ?? policy.limitOnUser(this.ask.claim))
      : (this.#maximumBelowOneContainer() ?? policy.limitOnActivating(this.#claimant));
    if (limit === undefined) return undefined;
    const where = this.#partition.label === NO_LABEL ? '' : ` on nodes${this.#labelled}`;
    return `${this.#describe(limit)}${where}; ${this.#wayPast(limit)}`;
  }

  /** Not one that would give way only to its parent's. Nor the root's, which means that the nodes are full. */
  #maximumReached(): Limit | undefined {
    const { policy } = this.scheduler;
    const { claim, size } = this.ask;
    for (const account of claim.account.lineage) {
      const { parent, held } = account;
      if (!parent || !policy.calculator.fits(plus(held, size), policy.standing(parent).maximum)) continue;
      const limit = policy.limitOnQueue(account, size);
      if (limit !== undefined) return limit;
    }
    return undefined;
  }

  /** Then a higher limit on ApplicationMasters would not help. */
  #maximumBelowOneContainer(): Limit | undefined {
    const limit = this.#maximumReached();
    if (limit === undefined || typeof limit.limit === 'number') return undefined;
    return this.scheduler.policy.calculator.fits(this.ask.size, limit.limit) ? undefined : limit;
  }

  /** The FairScheduler gives masters a part of the free cores, and no part of none would do. */
  #wayPast({ kind, limit, key }: Limit): string {
    const isPartOfNone =
      this.scheduler.policy.name === 'FairScheduler' &&
      kind === 'queue-masters' &&
      typeof limit !== 'number' &&
      limit.vcores === 0;
    return isPartOfNone
      ? `no core is free, so wait for containers to end, or set ${key} to -1`
      : `raise ${key}`;
  }

  #describe({ kind, queue, limit, used }: Limit): string {
    const user = `user ${this.#claimant.user}`;
    const inQueue = `in queue ${queue.path}`;
    const subjects: Record<Limit['kind'], string> = {
      'queue-maximum': `queue ${queue.path} holds`,
      'user-limit': `${user} ${inQueue} holds`,
      'queue-masters': `the ApplicationMasters ${inQueue} hold`,
      'user-masters': `the ApplicationMasters of ${user} ${inQueue} hold`,
      'queue-running': `queue ${queue.path} runs`,
      'user-running': `${user} runs`,
    };
    return `${subjects[kind]} ${this.amount(used)}, and the limit is ${this.amount(limit)}`;
  }

  #noRoom(): string {
    const { ask } = this;
    if (ask.findAnywhere() === undefined) return this.#full();
    if (!ask.acceptsAnyNode)
      return `it accepts only ${someOf(ask.places)}, where there is no room; ask with relaxLocality`;
    if (ask.holdingOutSinceMs === undefined) return 'there is room, and its turn is next';
    const { delayKeys } = ADVICE[this.scheduler.policy.name];
    return `it holds out for ${someOf(ask.places)} before it takes room elsewhere; lower ${delayKeys}`;
  }

  #full(): string {
    const { root } = this.scheduler.queues;
    const partition = this.#partition;
    const { blacklist } = this.#claimant;
    const allowed = blacklist.size > 0 ? ` off its blacklist (${someOf([...blacklist])})` : '';
    const holders = root
      .subtree()
      .filter(({ isLeaf }) => isLeaf)
      .map((leaf) => leaf.accountIn(partition))
      .filter(({ used }) => used.containers > 0)
      .sort((a, b) => b.used.memoryMb - a.used.memoryMb)
      .map(({ queue, used }) => `${queue.path} holds ${this.amount(used)}`);
    const taken = `of ${this.amount(partition.total)}, ${someOf(holders)}`;
    return `no node${this.#labelled}${allowed} has that much free (${taken}); ${this.#wayToRoom()}`;
  }

  #wayToRoom(): string {
    const { policy } = this.scheduler;
    const { account } = this.ask.claim;
    const wait = `so wait for containers to end, or raise ${NODE_SIZE}.${this.#scarcest()}`;
    if (account.used.containers === account.lineage.at(-1)?.used.containers)
      return `no other queue has any to give back, ${wait}`;
    const { guarantee } = policy.standing(account);
    // Under the FairScheduler's `fair` policy, a share is of memory alone.
    const calculator = guarantee.vcores === 0 ? MEMORY_ONLY : policy.calculator;
    const guaranteed = this.amount(guarantee, calculator);
    if (!calculator.fits(plus(account.held, this.ask.size), guarantee)) {
      return `queue ${account.queue.path} is guaranteed only ${guaranteed}, ${wait}`;
    }
    const below = `queue ${account.queue.path} is below its guarantee of ${guaranteed}`;
    const { enablePreemption, preemptsWhen } = ADVICE[policy.name];
    return policy.preemption === undefined
      ? `${below}, but preemption is off: ${enablePreemption}`
      : `${below}, so preemption will take back what other queues can spare${preemptsWhen}`;
  }

  #scarcest(): 'memory-mb' | 'cpu-vcores' {
    const { policy, queues } = this.scheduler;
    const { total } = this.#partition;
    const wanted = plus(queues.root.accountIn(this.#partition).held, this.ask.size);
    return policy.calculator.share(wanted, total) > MEMORY_ONLY.share(wanted, total)
      ? 'cpu-vcores'
      : 'memory-mb';
  }

  #couldHold(node: PoolNode): boolean {
    return !node.draining && this.scheduler.policy.calculator.fits(this.ask.size, node.capability);
  }
}

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

function someOf(names: readonly string[]): string {
  const rest = names.length - MOST_NAMED;
  return names.slice(0, MOST_NAMED).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

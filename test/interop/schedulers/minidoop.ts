import { choosePolicy } from '../../../services/resourcemanager/policies.ts';
import { Preemptor } from '../../../services/resourcemanager/preemption/preemptor.ts';
import type { Claimant } from '../../../services/resourcemanager/scheduler/claimant.ts';
import { NO_LABEL, PoolNode } from '../../../services/resourcemanager/scheduler/partition.ts';
import type { Policy } from '../../../services/resourcemanager/scheduler/policy.ts';
import { Scheduler } from '../../../services/resourcemanager/scheduler/scheduler.ts';
import { Configuration, ConfigurationError } from '../../../shared/config/configuration.ts';
import { type GroupMapping, groupMapping } from '../../../shared/config/groups.ts';
import type { Result, Scenario, Snapshot, Step } from './scenario.ts';

type StepOf<Kind> = Extract<Step, { kind: Kind }>;

export function playOnMinidoop({ settings, nodes, steps }: Scenario): Result {
  let policy: Policy;
  try {
    policy = choosePolicy(new Configuration(settings));
  } catch (error) {
    if (error instanceof ConfigurationError) return { refusal: error.message, snapshots: [] };
    throw error;
  }
  const player = new Player(policy, nodes, new Configuration(settings).get(groupMapping));
  const snapshots: Snapshot[] = [];
  for (const step of steps) {
    if (step.kind === 'submit') player.submit(step);
    else if (step.kind === 'ask') player.ask(step);
    else if (step.kind === 'finish') player.finish(step);
    else if (step.kind === 'preempt') player.preempt();
    else snapshots.push(player.settle(step));
  }
  return { snapshots };
}

class Player {
  readonly #scheduler: Scheduler;
  readonly #claimants = new Map<string, Claimant>();
  #submissions = 0;

  constructor(
    policy: Policy,
    nodes: Scenario['nodes'],
    private readonly groups: GroupMapping,
  ) {
    this.#scheduler = new Scheduler(policy, { memoryMb: 1024, vcores: 1 });
    for (const [index, { label, ...capability }] of nodes.entries()) {
      this.#scheduler.addNode(new PoolNode(`h${index}:1`, `h${index}`, '/rack', capability, label));
    }
  }

  submit({
    application,
    queue,
    user,
    master,
    managed,
    priority = 0,
    label = NO_LABEL,
  }: StepOf<'submit'>): void {
    const scheduler = this.#scheduler;
    const { policy, queues } = scheduler;
    const routing = policy.route(
      { queue, user, groups: this.groups.get(user) ?? [], applicationName: application },
      queues,
    );
    if ('refusal' in routing || policy.refusal(routing.leaf, user) !== undefined) return;
    const claimant = scheduler.addClaimant(routing.leaf, {
      user,
      priority,
      order: ++this.#submissions,
      masterSize: master,
      unmanaged: !managed,
      masterPartition: scheduler.partition(label),
    });
    this.#claimants.set(application, claimant);
    this.#scheduler.activateDue();
  }

  ask({ application, size, count, label = NO_LABEL }: StepOf<'ask'>): void {
    const claimant = this.#claimants.get(application);
    const row = { priority: 1, requestId: 0, location: '*', relaxLocality: true, size, count, label };
    if (claimant !== undefined) this.#scheduler.request(claimant, [row]);
  }

  finish({ application }: StepOf<'finish'>): void {
    const claimant = this.#claimants.get(application);
    if (claimant === undefined) return;
    for (const { grants } of claimant.claims.values())
      for (const grant of grants) this.#scheduler.release(grant);
    this.#scheduler.removeClaimant(claimant);
    this.#claimants.delete(application);
    this.#scheduler.activateDue();
  }

  preempt(): void {
    const scheduler = this.#scheduler;
    let check = (): void => {};
    const after = (_delayMs, callback) => {
      check = callback;
      return { cancel() {} };
    };
    const enforcer = { preempt: (grant) => scheduler.retract(grant), allocateSoon() {} };
    const preemptor = new Preemptor({ monotonicMs: () => 0, wallMs: () => 0, after }, scheduler, enforcer);
    scheduler.allocate(0);
    do {
      preemptor.noteAllocation();
      check();
    } while (scheduler.allocate(0).grants.length > 0);
  }

  settle({ label = NO_LABEL }: StepOf<'settle'>): Snapshot {
    const scheduler = this.#scheduler;
    while (scheduler.allocate(0).grants.length > 0);
    const queues = scheduler.queues.root.subtree().map((queue) => {
      const { guarantee, maximum, steadyShare } = scheduler.policy.standing(
        queue.accountIn(scheduler.partition(label)),
      );
      return [queue.path, { guarantee, maximum, steadyShare }];
    });
    const applications = [...this.#claimants].map(([name, { used }]) => [name, used.resource]);
    const places = [...this.#claimants].map(([name, claimant]) => [
      name,
      { queue: claimant.queue.path, headroom: scheduler.headroom(claimant) },
    ]);
    return {
      places: Object.fromEntries(places),
      applications: Object.fromEntries(applications),
      queues: Object.fromEntries(queues),
    };
  }
}

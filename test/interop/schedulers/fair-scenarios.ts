// Seeded random allocation files, users and demands. They steer clear of the differences that
// docs/fair-scheduler.md lists.
import { pickRandom, randomBelow } from '../../../shared/host/random.ts';
import { seededRandom } from '../../../shared/host/seeded-random.ts';
import type { Scenario, Step } from './scenario.ts';

export const FAIR_SCHEDULER = 'org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler';

const GB = 1024;
const USERS = ['ann', 'bob', 'cy.d', 'dee'];
const GROUPS = 'ann=a,b;bob=staff,c;cy.d=b;dee=staff';
const PLACEMENT_RULES = [
  '<rule name="user" create="false"/>',
  '<rule name="primaryGroup" create="false"/>',
  '<rule name="secondaryGroupExistingQueue"/>',
  '<rule name="nestedUserQueue"><rule name="primaryGroup" create="false"/></rule>',
  '<rule name="nestedUserQueue"><rule name="secondaryGroupExistingQueue"/></rule>',
  '<rule name="nestedUserQueue"><rule name="specified" create="false"/></rule>',
  '<rule name="default" queue="a" create="false"/>',
];
const LAST_PLACEMENT_RULES = [
  '<rule name="reject"/>',
  '<rule name="default"/>',
  '<rule name="user"/>',
  '<rule name="primaryGroup"/>',
  '<rule name="nestedUserQueue"><rule name="default" queue="root.homes"/></rule>',
  '<rule name="nestedUserQueue"><rule name="primaryGroup"/></rule>',
];

export function fairScenario(seed: number): Scenario {
  return new Author(seed).scenario();
}

export function fairPreemptionScenario(seed: number): Scenario {
  return new Author(seed).preemptionScenario();
}

class Author {
  readonly #random;
  readonly #nodes;
  /** On several nodes all containers are of one size, or the outcome would depend on how they are packed. */
  readonly #commonSize;
  /** Hadoop makes a queue even for a user whom it then refuses, so under a closed root none is made on demand. */
  readonly #isClosed;
  readonly #leaves: string[] = [];
  readonly #parents: string[] = [];

  constructor(seed: number) {
    this.#random = seededRandom(`fair ${seed}`);
    this.#isClosed = this.#chance(0.2);
    const isOneNode = this.#chance(0.5);
    const node = isOneNode
      ? { memoryMb: this.#between(60, 200) * GB, vcores: this.#between(60, 200) }
      : { memoryMb: this.#between(10, 24) * GB, vcores: this.#between(8, 24) };
    this.#nodes = Array(isOneNode ? 1 : this.#between(4, 10)).fill(node);
    this.#commonSize = isOneNode ? undefined : { memoryMb: GB, vcores: this.#between(1, 2) };
  }

  scenario(): Scenario {
    const reserves = this.#chance(0.5);
    const settings = {
      'yarn.resourcemanager.scheduler.class': FAIR_SCHEDULER,
      'yarn.scheduler.fair.allocation.text': this.#allocations(),
      'yarn.scheduler.fair.allow-undeclared-pools': `${this.#chance(0.7)}`,
      'yarn.scheduler.fair.user-as-default-queue': `${this.#chance(0.7)}`,
      'yarn.scheduler.fair.sizebasedweight': `${this.#chance(0.2)}`,
      'yarn.scheduler.fair.reservable-nodes': reserves ? '0.05' : '0',
      'hadoop.user.group.static.mapping.overrides': GROUPS,
    };
    const names = Array.from({ length: this.#between(3, 12) }, (_, index) => `app${index}`);
    // Hadoop also reserves nodes that have no room at all, which shows once containers end.
    const ending = names.filter(() => !reserves && this.#chance(0.4));
    const steps: Step[] = [
      ...names.flatMap((application) => this.#arrival(application)),
      { kind: 'settle' },
      ...ending.map((application) => ({ kind: 'finish', application }) as const),
      { kind: 'settle' },
    ];
    return { settings, nodes: this.#nodes, steps };
  }

  /** One application takes the whole cluster before the others come. */
  preemptionScenario(): Scenario {
    const names = Array.from({ length: this.#between(2, 6) }, (_, index) => `app${index}`);
    const queues = ['a', 'b', 'c'].map((name) => {
      const content = [
        this.#maybe(0.6, 'weight', this.#pick([0.5, 2, 3])),
        this.#maybe(0.3, 'minResources', this.#absolute(1, 30)),
        this.#maybe(0.3, 'maxResources', `${this.#between(10, 60)}% memory, 100% cpu`),
        this.#maybe(0.6, 'fairSharePreemptionThreshold', this.#pick([0.2, 0.8, 1])),
        this.#maybe(0.2, 'schedulingPolicy', 'fifo'),
      ];
      return `<queue name="${name}">${content.join('')}</queue>`;
    });
    const hog = `<queue name="hog">${this.#maybe(0.1, 'allowPreemptionFrom', 'false')}</queue>`;
    const settings = {
      'yarn.resourcemanager.scheduler.class': FAIR_SCHEDULER,
      'yarn.scheduler.fair.allocation.text': element('allocations', [
        element('defaultFairSharePreemptionTimeout', 0),
        hog,
        ...queues,
      ]),
      'yarn.scheduler.fair.preemption': 'true',
      'yarn.scheduler.fair.waitTimeBeforeKill': '0',
    };
    const size = { memoryMb: GB, vcores: 1 };
    const arrival = (application: string, queue: string, count: number): Step[] => [
      { kind: 'submit', application, queue, user: 'ann', master: size },
      { kind: 'ask', application, size, count },
    ];
    const steps: Step[] = [
      ...arrival('hog', 'hog', 1000),
      { kind: 'settle' },
      ...names.flatMap((name) => arrival(name, this.#pick(['a', 'b', 'c']), this.#between(1, 60))),
      { kind: 'preempt' },
      { kind: 'settle' },
    ];
    return { settings, nodes: this.#nodes.map((node) => ({ ...node, vcores: 500 })), steps };
  }

  #arrival(application: string): Step[] {
    const size = this.#commonSize ?? { memoryMb: this.#between(1, 3) * GB, vcores: this.#between(1, 3) };
    const elsewhere = [
      'default',
      'extra',
      'root.extra.deep',
      ...this.#parents.flatMap((path) => [path, `${path}.extra`]),
    ];
    const queue = this.#pick(this.#chance(0.65) && this.#leaves.length > 0 ? this.#leaves : elsewhere);
    return [
      { kind: 'submit', application, queue, user: this.#pick(USERS), master: size, managed: true },
      { kind: 'ask', application, size, count: this.#between(1, this.#pick([10, 60, 250])) },
    ];
  }

  #allocations(): string {
    const sharing = this.#pick(['fair', 'drf']);
    return element('allocations', [
      element('defaultQueueSchedulingPolicy', sharing),
      this.#maybe(0.15, 'queueMaxAppsDefault', this.#between(2, 6)),
      this.#maybe(0.15, 'userMaxAppsDefault', this.#between(1, 3)),
      this.#maybe(0.1, 'queueMaxResourcesDefault', this.#ceiling()),
      this.#maybe(0.3, 'queueMaxAMShareDefault', this.#pick([-1, 0.1, 0.9])),
      this.#chance(0.2) ? '<user name="ann"><maxRunningApps>1</maxRunningApps></user>' : '',
      '<queue name="root">',
      this.#isClosed ? '<aclSubmitApps>ann b</aclSubmitApps><aclAdministerApps> </aclAdministerApps>' : '',
      ...this.#children('root', sharing),
      '</queue>',
      this.#isClosed || this.#chance(0.5) ? this.#placementPolicy() : '',
    ]);
  }

  #children(parent: string, sharing: string): string[] {
    return ['a', 'b', 'c', 'staff']
      .slice(0, this.#between(1, 4))
      .map((name) => this.#queue(name, `${parent}.${name}`, sharing));
  }

  #queue(name: string, path: string, sharingAbove: string): string {
    const isParent = path.split('.').length < 4 && this.#chance(0.3);
    (isParent ? this.#parents : this.#leaves).push(path);
    const sharing = this.#pick([sharingAbove, sharingAbove, 'fair', isParent ? sharingAbove : 'fifo']);
    const content = [
      element('schedulingPolicy', sharing),
      this.#maybe(0.6, 'weight', this.#pick([0.3, 0.5, 1.5, 2, 3, 10, sharingAbove === 'drf' ? 1 : 0])),
      this.#maybe(
        0.3,
        'minResources',
        this.#pick([this.#absolute(1, 50), `memory-mb=${this.#between(1, 50) * GB}`]),
      ),
      this.#maybe(0.3, 'maxResources', this.#ceiling()),
      this.#maybe(0.2, 'maxRunningApps', this.#between(1, 3)),
      this.#maybe(
        0.3,
        this.#pick(['aclSubmitApps', 'aclAdministerApps']),
        this.#pick(['bob', ' staff', '*', 'dee,ann a']),
      ),
      isParent
        ? this.#maybe(0.4, 'maxChildResources', this.#ceiling())
        : this.#maybe(0.3, 'maxAMShare', this.#pick([-1, 0.05, 0.2, 1])),
      ...(isParent && this.#chance(0.8) ? this.#children(path, sharing) : []),
    ];
    return `<queue name="${name}"${isParent ? ' type="parent"' : ''}>\n${content.join('')}</queue>\n`;
  }

  #placementPolicy(): string {
    if (this.#isClosed)
      return element('queuePlacementPolicy', '<rule name="specified" create="false"/><rule name="reject"/>');
    const specified = `<rule name="specified" create="${this.#chance(0.5)}"/>`;
    const rules = PLACEMENT_RULES.filter(() => this.#chance(0.25));
    rules.splice(this.#chance(0.8) ? 0 : rules.length, 0, specified);
    return element('queuePlacementPolicy', [...rules, this.#pick(LAST_PLACEMENT_RULES)]);
  }

  #absolute(least: number, most: number): string {
    const [memoryMb, vcores] = [this.#between(least * GB, most * GB), this.#between(least, most)];
    return this.#pick([
      `${memoryMb} mb, ${vcores} vcores`,
      `${vcores}vcores,${memoryMb}.0MB`,
      `${memoryMb} mb ${vcores} vcores`,
      `vcores=${vcores}, memory-mb=${memoryMb}`,
    ]);
  }

  #ceiling(): string {
    const [memory, cpu] = [this.#between(20, 90), this.#between(20, 90)];
    const relative = [
      `${memory}%`,
      `${memory}.5% memory, ${cpu}% cpu`,
      `vcores=${cpu}%, memory-mb=${memory}%`,
      `vcores=${cpu}%`,
    ];
    return this.#chance(0.5) ? this.#absolute(5, 90) : this.#pick(relative);
  }

  #maybe(probability: number, tag: string, value: string | number): string {
    return this.#chance(probability) ? element(tag, value) : '';
  }

  #chance(probability: number): boolean {
    return this.#random.fraction() < probability;
  }

  #between(least: number, most: number): number {
    return least + randomBelow(this.#random, most - least + 1);
  }

  #pick<T>(choices: readonly T[]): T {
    return pickRandom(this.#random, choices) as T;
  }
}

function element(tag: string, content: string | number | readonly string[]): string {
  return `<${tag}>${[content].flat().join('')}</${tag}>\n`;
}

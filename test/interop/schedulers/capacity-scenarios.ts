// Random queue trees, users and demands for the CapacityScheduler.
import type { Random } from '../../../shared/host/host.ts';
import { randomBelow } from '../../../shared/host/random.ts';
import { seededRandom } from '../../../shared/host/seeded-random.ts';
import type { Resource } from '../../../shared/protocol/yarn/records.ts';
import type { Scenario, Step } from './scenario.ts';

const GB = 1024;
const USERS = ['ann', 'bob', 'cat', 'dan'];
const FINISHER = 'a0';
const LABEL = 'gpu';
const DOMINANT = 'org.apache.hadoop.yarn.util.resource.DominantResourceCalculator';

export function capacityScenario(seed: number): Scenario {
  return new Writer(seed).scenario();
}

class Writer {
  readonly #dice: Random;
  readonly #settings: Record<string, string> = {
    'hadoop.user.group.static.mapping.overrides': 'ann=staff,ops;bob=staff;cat=ops;dan=guests;eve=guests',
  };
  /** What a submitter may ask for. */
  readonly #targets: string[] = [];
  readonly #style: 'percent' | 'weight' | 'absolute' | 'mixed';
  readonly #labelled: boolean;
  /** With it there are no maxima: Hadoop stalls the whole cluster once a queue is full in only one resource. */
  readonly #dominant: boolean;
  /** Which limits applications wait for. docs/queues.md says where the two, or priorities, interact differently. */
  readonly #gate: 'masters' | 'parallel' | 'none';
  #queues = 0;

  constructor(seed: number) {
    this.#dice = seededRandom(String(seed));
    this.#style = this.#pick('percent', 'percent', 'weight', 'absolute', 'mixed');
    this.#labelled = this.#style === 'percent' && this.#oneIn(3);
    this.#dominant = this.#oneIn(3);
    this.#gate = this.#pick('masters', 'parallel', 'none');
  }

  scenario(): Scenario {
    if (this.#dominant) this.#set('resource-calculator', DOMINANT);
    if (this.#style === 'mixed') this.#set('legacy-queue-mode.enabled', false);
    this.#set('maximum-am-resource-percent', this.#pick(0.1, 0.1, 0.5));
    if (this.#gate === 'parallel') this.#sometimes(2, 'user.max-parallel-apps', 2);
    if (this.#labelled) this.#set(`root.accessible-node-labels.${LABEL}.capacity`, 100);

    // Containers of several sizes share one node: on many, the outcome would hang on the order of heartbeats.
    const varied = this.#oneIn(3);
    const count = this.#between(4, 12);
    const node = { memoryMb: 16 * GB, vcores: this.#pick(8, 16, 32) };
    const whole = { memoryMb: count * node.memoryMb, vcores: count * node.vcores };
    const nodes = varied ? [whole] : Array.from({ length: count }, () => node);
    // In a mix, absolute amounts leave room: whether a queue is left 0 MB or 1 MB would hang on rounding.
    this.#divide('root', 1, (this.#style === 'mixed' ? 0.1 : this.#pick(0.5, 1, 1.5)) * whole.memoryMb);
    if (this.#oneIn(4)) this.#mapUsers();

    const common = this.#size();
    const wave = (name: string): Step[] =>
      Array.from({ length: this.#between(2, 10) }, (_, index) =>
        this.#application(`${name}${index}`, varied ? this.#size() : common),
      ).flat();
    const [first, second] = [wave('a'), wave('b')];
    // Hadoop notes whether a user wants more only when an ask rises from 0 or falls to it.
    const asks = [...first, ...second].filter((step) => step.kind === 'ask');
    return {
      settings: this.#settings,
      nodes: this.#labelled ? [...nodes, { ...whole, label: LABEL }] : nodes,
      steps: [
        ...first,
        // On a busy cluster, Hadoop's limit on masters hangs on which queue it last looked at.
        ...(this.#gate === 'masters' ? [] : [{ kind: 'settle' } as const]),
        ...second,
        { kind: 'finish', application: FINISHER },
        ...asks.flatMap((ask) => [{ ...ask, count: 0 }, ask]),
        { kind: 'settle', label: this.#labelled ? LABEL : '' },
      ],
    };
  }

  #divide(parent: string, depth: number, memoryMb: number): void {
    const children = Array.from(
      { length: this.#between(depth === 1 ? 2 : 1, 3) },
      () => `q${this.#queues++}`,
    );
    const [percents, labelPercents] = [this.#split(children.length), this.#split(children.length)];
    this.#set(`${parent}.queues`, children.join());
    if (this.#oneIn(6)) this.#set(`${parent}.ordering-policy`, 'priority-utilization');
    if (this.#style === 'weight' && this.#oneIn(3)) this.#allowNewQueues(parent);
    for (const [index, name] of children.entries()) {
      const path = `${parent}.${name}`;
      const ownMb = Math.floor((memoryMb * percents[index]) / 100);
      this.#allot(path, percents[index], ownMb);
      if (this.#labelled) this.#set(`${path}.accessible-node-labels.${LABEL}.capacity`, labelPercents[index]);
      this.#sometimes(3, `${path}.priority`, 1, 2);
      if (this.#gate === 'parallel') this.#sometimes(3, `${path}.max-parallel-apps`, 1, 3);
      this.#weighUser(path, 0.5, 1);
      if (depth < 3 && this.#oneIn(depth + 1)) this.#divide(path, depth + 1, ownMb);
      else this.#furnishLeaf(path);
    }
  }

  #allot(path: string, percent: number, memoryMb: number): void {
    const style = this.#style === 'mixed' ? this.#pick('percent', 'weight', 'absolute') : this.#style;
    const absolute = (times: number): string =>
      `[memory=${memoryMb * times},vcores=${Math.floor(memoryMb / GB) * times}]`;
    this.#set(
      `${path}.capacity`,
      { percent, weight: `${this.#between(1, 9)}w`, absolute: absolute(1) }[style],
    );
    if (this.#dominant) return;
    if (style === 'absolute') this.#sometimes(3, `${path}.maximum-capacity`, absolute(1), absolute(2));
    else this.#sometimes(3, `${path}.maximum-capacity`, this.#between(percent, 100));
  }

  #furnishLeaf(path: string): void {
    this.#targets.push(path);
    this.#set(`${path}.user-limit-factor`, this.#pick(0.5, 1, 2, 10, -1));
    this.#sometimes(3, `${path}.ordering-policy`, 'fair');
    if (this.#gate !== 'parallel') this.#sometimes(6, `${path}.maximum-applications`, 2, 4);
    this.#sometimes(15, `${path}.state`, 'STOPPED');
    if (this.#oneIn(2)) return;
    this.#set(`${path}.minimum-user-limit-percent`, this.#pick(10, 25, 50));
    this.#weighUser(path, 1.5, 2);
  }

  /** Hadoop holds every waiting user to the limit on masters of the first, whatever their weights. */
  #weighUser(path: string, ...weights: number[]): void {
    if (this.#gate !== 'masters')
      this.#sometimes(4, `${path}.user-settings.${this.#pick(...USERS)}.weight`, ...weights);
  }

  #allowNewQueues(parent: string): void {
    const prefix = `${parent}.auto-queue-creation-v2`;
    this.#set(`${prefix}.enabled`, true);
    this.#sometimes(2, `${prefix}.template.capacity`, '2w', '5w');
    if (!this.#dominant) this.#sometimes(2, `${prefix}.leaf-template.maximum-capacity`, 30, 60);
    this.#targets.push(`${parent}.new`, `${parent}.team.new`, `${parent}.too.deep.down`);
  }

  #mapUsers(): void {
    const rule = (): string => {
      const target = this.#pick(...this.#targets).replace('new', this.#pick('%user', '%primary_group'));
      return `${this.#pick('u:ann', 'u:cat', 'g:staff', 'g:ops')}:${target}`;
    };
    this.#set('queue-mappings', [rule(), rule()].join());
    this.#set('queue-mappings-override.enable', true);
  }

  #application(application: string, size: Resource): Step[] {
    const [queue, regular] = [this.#pick(...this.#targets), this.#pick(...USERS)];
    // Hadoop loses count of a user whose last running application ends while another waits for a place.
    const user = application === FINISHER && this.#gate === 'parallel' ? 'eve' : regular;
    const label = this.#labelled && this.#oneIn(2) ? LABEL : '';
    const masterGb = this.#gate === 'masters' ? this.#pick(1, 2) : 0;
    const master = { memoryMb: masterGb * GB, vcores: masterGb };
    const priority = this.#gate === 'parallel' ? 0 : this.#pick(0, 0, 3);
    return [
      { kind: 'submit', application, queue, user, master, label, priority },
      { kind: 'ask', application, size, label, count: this.#pick(this.#between(1, 30), 500) },
    ];
  }

  #size(): Resource {
    return { memoryMb: this.#pick(1, 1, 2) * GB, vcores: this.#pick(1, 1, 2) };
  }

  /** Whole percentages, none of them 0, that add up to 100. */
  #split(parts: number): number[] {
    const others = Array.from({ length: parts - 1 }, () => this.#between(5, 90 / (parts - 1)));
    return [...others, others.reduce((rest, each) => rest - each, 100)];
  }

  #sometimes(oneIn: number, key: string, ...values: (string | number)[]): void {
    if (this.#oneIn(oneIn)) this.#set(key, this.#pick(...values));
  }

  #set(key: string, value: string | number | boolean): void {
    this.#settings[`yarn.scheduler.capacity.${key}`] = String(value);
  }

  #pick<const T>(...choices: T[]): T {
    return choices[this.#between(0, choices.length - 1)];
  }

  #oneIn(odds: number): boolean {
    return this.#between(1, odds) === 1;
  }

  #between(least: number, most: number): number {
    return least + randomBelow(this.#dice, most - least + 1);
  }
}

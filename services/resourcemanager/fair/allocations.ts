// Reads fair-scheduler.xml into checked rules.

import { type AccessList, accessList } from '../../../shared/config/access-list.ts';
import { decimal, flag, integer, oneOf, type Parser, within } from '../../../shared/config/values.ts';
import type { Resource } from '../../../shared/protocol/yarn/records.ts';
import { NO_RESOURCES } from '../scheduler/resources.ts';
import { absolute, type Ceiling, ceiling, NO_CEILING } from './amounts.ts';
import { type Element, parseElements } from './elements.ts';
import { type PlacementRule, readPlacementRules } from './placement-rules.ts';

export type Sharing = 'fair' | 'fifo' | 'drf';

export type QueueRules = Readonly<{
  name: string;
  path: string;
  children: readonly QueueRules[];
  /** It is in the file, and not made on demand. */
  declared: boolean;
  /** It takes no applications, even while it has no children. */
  isParent: boolean;
  weight: number;
  minimum: Resource;
  maximum: Ceiling;
  /** The maximum of each child that is made on demand. */
  childMaximum?: Ceiling;
  maximumSize?: Resource;
  maxRunning: number;
  /** Of the fair share. Infinite for no limit. */
  masterShare: number;
  /** Among its children, or its applications. */
  sharing: Sharing;
  /** Its own lists, and those of the queues above. */
  submitters: readonly AccessList[];
  administrators: readonly AccessList[];
  preemption: PreemptionTerms;
}>;

export type PreemptionTerms = Readonly<{
  minShareTimeoutMs: number;
  fairShareTimeoutMs: number;
  /** The part of its fair share below which an application starves. */
  threshold: number;
  preemptable: boolean;
}>;

const UNLIMITED = Number.POSITIVE_INFINITY;
const QUEUE_TAGS = ['queue', 'pool'];

const count = within(integer, 0);
const secondsAsMs: Parser<number> = (text) => count(text) * 1000;
/** Hadoop keeps these as floats, which shows when a share is rounded. */
const weight: Parser<number> = (text) => Math.fround(within(decimal, 0, 2 ** 63)(text));
const fraction: Parser<number> = (text) => Math.min(weight(text), 1);
const masterShare: Parser<number> = (text) => (decimal(text) === -1 ? UNLIMITED : fraction(text));

const SHARING_BY_CLASS = new Map(
  [
    ['FairSharePolicy', 'fair'],
    ['FifoPolicy', 'fifo'],
    ['DominantResourceFairnessPolicy', 'drf'],
  ].map(([name, short]) => [
    `org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.policies.${name}`,
    short,
  ]),
);

function sharingAmong(...choices: Sharing[]): Parser<Sharing> {
  return (text) => oneOf(...choices)(SHARING_BY_CLASS.get(text) ?? text);
}

export class Allocations {
  readonly root: QueueRules;
  /** Undefined if the file leaves placement to the settings. */
  readonly placementRules: readonly PlacementRule[] | undefined;
  /** Elements that have no effect. */
  readonly unhonoured: readonly string[];
  readonly #declared = new Map<string, QueueRules>();
  readonly #maxRunningByUser = new Map<string, number>();
  readonly #userMaxRunning: number;
  readonly #defaults: Pick<QueueRules, 'maximum' | 'maxRunning' | 'masterShare' | 'sharing'>;

  constructor(xml: string) {
    const file = parseElements(xml);
    this.#defaults = {
      maximum: file.value('queueMaxResourcesDefault', ceiling) ?? NO_CEILING,
      maxRunning: file.value('queueMaxAppsDefault', count) ?? UNLIMITED,
      masterShare: file.value('queueMaxAMShareDefault', masterShare) ?? 0.5,
      sharing:
        file.value(
          ['defaultQueueSchedulingPolicy', 'defaultQueueSchedulingMode'],
          sharingAmong('fair', 'drf'),
        ) ?? 'fair',
    };
    this.#userMaxRunning = file.value('userMaxAppsDefault', count) ?? UNLIMITED;
    for (const user of file.all('user')) this.#readUser(user);
    this.root = this.#readRoot(file);
    const placement = file.all('queuePlacementPolicy').at(-1);
    this.placementRules = placement && readPlacementRules(placement);
    this.unhonoured = file.unread();
  }

  declared(path: string): QueueRules | undefined {
    return this.#declared.get(path);
  }

  /** The rules of a queue, whether it is declared or made on demand. */
  childOf(parent: QueueRules, name: string): QueueRules {
    return (
      this.declared(`${parent.path}.${name}`) ?? {
        ...this.#blank(name, parent),
        maximum: parent.childMaximum ?? this.#defaults.maximum,
      }
    );
  }

  maxRunningOf(user: string): number {
    return this.#maxRunningByUser.get(user) ?? this.#userMaxRunning;
  }

  #readUser(element: Element): void {
    const name = element.attributes.name || element.refuse('it has no name');
    element.place = `user ${name}`;
    const maxRunning = element.value('maxRunningApps', count);
    if (maxRunning !== undefined) this.#maxRunningByUser.set(name, maxRunning);
  }

  /** The root's element may be left out. */
  #readRoot(file: Element): QueueRules {
    const oldTimeoutMs = file.value('fairSharePreemptionTimeout', secondsAsMs);
    const blank = this.#blank('root', {
      submitters: [],
      administrators: [],
      preemption: {
        minShareTimeoutMs: file.value('defaultMinSharePreemptionTimeout', secondsAsMs) ?? UNLIMITED,
        fairShareTimeoutMs:
          file.value('defaultFairSharePreemptionTimeout', secondsAsMs) ?? oldTimeoutMs ?? UNLIMITED,
        threshold: file.value('defaultFairSharePreemptionThreshold', fraction) ?? 0.5,
        preemptable: true,
      },
    });
    const queues = file.all(...QUEUE_TAGS);
    const element = queues.find(({ attributes }) => attributes.name?.toLowerCase() === 'root');
    if (element !== undefined && queues.length > 1) file.refuse('the other queues must be inside queue root');
    const own = element === undefined ? blank : readQueue(element, blank);
    const orEverybody = (lists: readonly AccessList[]): readonly AccessList[] =>
      lists.length > 0 ? lists : [accessList('*')];
    return this.#declare(element ?? file, {
      ...own,
      isParent: true,
      submitters: orEverybody(own.submitters),
      administrators: orEverybody(own.administrators),
    });
  }

  #declare(element: Element, own: QueueRules): QueueRules {
    if (this.#declared.has(own.path)) element.refuse('it is declared twice');
    if (own.isParent && own.sharing === 'fifo')
      element.refuse('<schedulingPolicy> fifo is only for leaf queues');
    if (own.isParent && element.all('maxAMShare').length > 0)
      element.refuse('<maxAMShare> is only for leaf queues');
    const children = element.all(...QUEUE_TAGS).map((child) => {
      const rules = readQueue(child, this.#blank(nameOf(child, own), own));
      if (rules.sharing === 'drf' && own.sharing === 'fair') {
        child.refuse(`<schedulingPolicy> is drf, so that of its parent ${own.path} must be drf too`);
      }
      return this.#declare(child, rules);
    });
    const rules = { ...own, declared: true, children };
    this.#declared.set(rules.path, rules);
    return rules;
  }

  /** What a queue gets from its parent and the file's defaults. */
  #blank(name: string, parent: Heritage): QueueRules {
    return {
      ...this.#defaults,
      name,
      path: parent.path === undefined ? name : `${parent.path}.${name}`,
      children: [],
      declared: false,
      isParent: false,
      weight: 1,
      minimum: NO_RESOURCES,
      maximumSize: parent.maximumSize,
      submitters: parent.submitters,
      administrators: parent.administrators,
      preemption: parent.preemption,
    };
  }
}

type Heritage = Pick<QueueRules, 'submitters' | 'administrators' | 'preemption' | 'maximumSize'> & {
  path?: string;
};

function nameOf(element: Element, parent: QueueRules): string {
  const name = element.attributes.name?.trim();
  element.place = `a <${element.tag}> in queue ${parent.path}`;
  if (!name) element.refuse('it has no name');
  if (name.includes('.')) element.refuse(`its name "${name}" has a period; nest the queues instead`);
  return name;
}

/** Lays what the element itself says over `blank`. */
function readQueue(element: Element, blank: QueueRules): QueueRules {
  element.place = `queue ${blank.path}`;
  const { preemption } = blank;
  const listIn = (tag: string): AccessList | [] => element.value(tag, accessList) ?? [];
  return {
    ...blank,
    isParent: element.attributes.type === 'parent' || element.all(...QUEUE_TAGS).length > 0,
    weight: element.value('weight', weight) ?? blank.weight,
    minimum: element.value('minResources', absolute(0)) ?? blank.minimum,
    maximum: element.value('maxResources', ceiling) ?? blank.maximum,
    childMaximum: element.value('maxChildResources', ceiling),
    maximumSize: element.value('maxContainerAllocation', absolute(UNLIMITED)) ?? blank.maximumSize,
    maxRunning: element.value('maxRunningApps', count) ?? blank.maxRunning,
    masterShare: element.value('maxAMShare', masterShare) ?? blank.masterShare,
    sharing:
      element.value(['schedulingPolicy', 'schedulingMode'], sharingAmong('fair', 'fifo', 'drf')) ??
      blank.sharing,
    submitters: blank.submitters.concat(listIn('aclSubmitApps')),
    administrators: blank.administrators.concat(listIn('aclAdministerApps')),
    preemption: {
      minShareTimeoutMs:
        element.value('minSharePreemptionTimeout', secondsAsMs) ?? preemption.minShareTimeoutMs,
      fairShareTimeoutMs:
        element.value('fairSharePreemptionTimeout', secondsAsMs) ?? preemption.fairShareTimeoutMs,
      threshold: element.value('fairSharePreemptionThreshold', fraction) ?? preemption.threshold,
      preemptable: (element.value('allowPreemptionFrom', flag) ?? true) && preemption.preemptable,
    },
  };
}

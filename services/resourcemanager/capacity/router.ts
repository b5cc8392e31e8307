import { ConfigurationError } from '../../../shared/config/configuration.ts';
import { NO_LABEL } from '../scheduler/partition.ts';
import type { Applicant, Routing } from '../scheduler/policy.ts';
import type { Queue } from '../scheduler/queue.ts';
import { QueueTree } from '../scheduler/queue-tree.ts';
import type { Mappings } from './mappings.ts';
import type { Rulebook } from './rulebook.ts';
import { FLEXIBLE, MANAGED } from './rules.ts';

const DEFAULT_QUEUE = 'default';
const MOST_LISTED = 20;
const NEW_NAME = /^[^\s*\p{Cc}]{1,255}$/u;

/** An existing queue, and the names of those that would have to be made below it. */
type Way = Readonly<{ from: Queue; missing: readonly string[] }>;
type Refusal = Readonly<{ refusal: string }>;

/** Finds an application's leaf: by the mappings, or else by the name that it gives. */
export class Router {
  /** `onChange` is called when queues come or go. Throws if a mapping could never place anything. */
  constructor(
    private readonly rulebook: Rulebook,
    private readonly mappings: Mappings,
    private readonly onChange: () => void,
  ) {
    const declared = new QueueTree();
    declared.reshape(rulebook.layout(declared));
    for (const { key, action } of mappings.rules) {
      if (action.kind === 'place' && !this.#couldPlace(action.target, declared))
        throw new ConfigurationError(
          `${key} names ${action.target}, which is no leaf queue and can't become one`,
        );
    }
  }

  route(applicant: Applicant, tree: QueueTree): Routing {
    const asked = applicant.queue || DEFAULT_QUEUE;
    const isMapped = !applicant.resumed && (asked === DEFAULT_QUEUE || this.mappings.override);
    const way = (isMapped ? this.#map(applicant, tree) : undefined) ?? this.#find(asked, tree);
    return 'refusal' in way ? way : this.#open(way, tree);
  }

  #map(applicant: Applicant, tree: QueueTree): Way | Refusal | undefined {
    let fallbackQueue = `root.${DEFAULT_QUEUE}`;
    for (const [index, { key, matches, action }] of this.mappings.rules.entries()) {
      if (!matches(applicant)) continue;
      const rejection = { refusal: `is rejected by mapping rule ${index + 1}, in ${key}` };
      if (action.kind === 'reject') return rejection;
      const target = expand(action.target, applicant, fallbackQueue, tree);
      if (action.kind === 'setDefault') {
        fallbackQueue = target;
        continue;
      }
      const way = this.#find(target, tree);
      if (!('refusal' in way) && (action.create || way.missing.length === 0)) return way;
      if (action.fallback === 'reject') return rejection;
      if (action.fallback === 'placeDefault') return this.#find(fallbackQueue, tree);
    }
    return undefined;
  }

  #find(name: string, tree: QueueTree): Way | Refusal {
    if (tree.named(name.split('.')[0] ?? '').length > 1 && !name.startsWith('root.'))
      return { refusal: `to ambiguous queue: ${name} please use full queue path instead.` };
    const way = follow(name, tree);
    if (way?.missing.length === 0)
      return this.rulebook.of(way.from).leaf ? way : { refusal: `to non-leaf queue : ${name}` };
    if (way !== undefined && this.#mayMake(way)) return way;
    const leaves = tree.root.subtree().filter((queue) => this.rulebook.of(queue).leaf);
    const listed = leaves.slice(0, MOST_LISTED).map(({ path }) => path);
    const more = leaves.length > MOST_LISTED ? ` and ${leaves.length - MOST_LISTED} more` : '';
    return { refusal: `to unknown queue: ${name}. The queues are ${listed.join(', ')}${more}` };
  }

  #mayMake({ from, missing }: Way): boolean {
    if (this.rulebook.of(from).leaf || !missing.every((name) => NEW_NAME.test(name))) return false;
    const owner = this.#declaredAbove(from);
    const depth = from.lineage.length - owner.lineage.length + missing.length;
    return depth <= (this.rulebook.of(owner).creation?.depth ?? 0);
  }

  #open({ from, missing }: Way, tree: QueueTree): Routing {
    if (missing.length === 0) return { leaf: from };
    const obstacle = this.#obstacleToChild(from, tree);
    if (obstacle !== undefined)
      return { refusal: `to queue ${[from.path, ...missing].join('.')}, which can't be made: ${obstacle}` };
    const leaf = missing.reduce((parent, name) => tree.addChild(parent, name), from);
    this.onChange();
    return { leaf };
  }

  #obstacleToChild(parent: Queue, tree: QueueTree): string | undefined {
    const { rulebook } = this;
    const { keys, creation } = rulebook.of(this.#declaredAbove(parent));
    if (rulebook.of(parent).stopped) return `${parent.path} is STOPPED`;
    const isWeighed = (queue: Queue): boolean =>
      rulebook.of(queue).bounds.get(NO_LABEL)?.capacity.memoryMb.unit === 'weight';
    if (creation?.scheme === 'flexible' && rulebook.settings.legacyMode && !parent.children.every(isWeighed))
      return `the other queues in ${parent.path} don't use weights`;
    const isFull = (): boolean => parent.children.length >= (creation?.maxChildren ?? 0);
    // Dropping the idle queues would drop an idle parent that was made on demand, too.
    if (isFull() && (parent.applications > 0 || rulebook.of(parent).madeBy === undefined)) {
      tree.reshape(rulebook.layout(tree));
      this.onChange();
    }
    const key = keys.fullKey(`${creation?.scheme === 'managed' ? MANAGED : FLEXIBLE}.max-queues`);
    return isFull() ? `${parent.path} has as many queues as ${key} allows` : undefined;
  }

  #declaredAbove(queue: Queue): Queue {
    const { parent } = queue;
    return parent === undefined || this.rulebook.of(queue).madeBy === undefined
      ? queue
      : this.#declaredAbove(parent);
  }

  /** Only the names before the first variable can be checked. */
  #couldPlace(target: string, tree: QueueTree): boolean {
    const variable = target.search(/(^|\.)%/);
    if (variable === -1) return !('refusal' in this.#find(target, tree));
    if (variable === 0) return true;
    const way = follow(target.slice(0, variable), tree);
    if (way === undefined) return false;
    return way.missing.length === 0 ? !this.rulebook.of(way.from).leaf : this.#mayMake(way);
  }
}

/** The first name may be that of a queue at any depth. */
function follow(path: string, tree: QueueTree): Way | undefined {
  const [first = '', ...missing] = path.split('.');
  let from = first === 'root' ? tree.root : tree.named(first)[0];
  while (from !== undefined) {
    const child: Queue | undefined =
      missing.length === 0 ? undefined : tree.named(`${from.path}.${missing[0]}`)[0];
    if (child === undefined) return { from, missing };
    from = child;
    missing.shift();
  }
  return undefined;
}

/** A variable with no value leaves an empty name, which no queue has. */
function expand(target: string, applicant: Applicant, fallbackQueue: string, tree: QueueTree): string {
  const asName = (name: string): string => name.replaceAll('.', '_dot_');
  const [primary = '', ...secondary] = applicant.groups.map(asName);
  const values = new Map([
    ['%user', asName(applicant.user)],
    ['%primary_group', primary],
    ['%specified', applicant.queue === DEFAULT_QUEUE ? '' : applicant.queue],
    ['%application', applicant.applicationName],
    ['%default', fallbackQueue],
  ]);
  const names: string[] = [];
  for (const part of target.split('.')) {
    const hasQueue = (group: string): boolean => tree.named([...names, group].join('.')).length > 0;
    names.push(part === '%secondary_group' ? (secondary.find(hasQueue) ?? '') : (values.get(part) ?? part));
  }
  return names.join('.');
}

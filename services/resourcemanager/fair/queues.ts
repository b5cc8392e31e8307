import type { Person } from '../../../shared/config/access-list.ts';
import type { Resource } from '../../../shared/protocol/yarn/records.ts';
import type { Account } from '../scheduler/account.ts';
import type { Applicant, Routing } from '../scheduler/policy.ts';
import type { Queue } from '../scheduler/queue.ts';
import type { QueueLayout, QueueTree } from '../scheduler/queue-tree.ts';
import { eachKind } from '../scheduler/resources.ts';
import type { Allocations, QueueRules } from './allocations.ts';
import { resolve } from './amounts.ts';
import { MAX_DEPTH } from './elements.ts';
import { type PlacementRule, placeByRules } from './placement-rules.ts';

/** The declared queues and those made on demand, with the rules of each. */
export class FairQueues {
  readonly #rules = new WeakMap<Queue, QueueRules>();

  constructor(
    private readonly allocations: Allocations,
    private readonly placementRules: readonly PlacementRule[],
  ) {}

  rulesOf(queue: Queue): QueueRules {
    let rules = this.#rules.get(queue);
    if (rules === undefined) {
      const { parent, name } = queue;
      rules =
        parent === undefined ? this.allocations.root : this.allocations.childOf(this.rulesOf(parent), name);
      this.#rules.set(queue, rules);
    }
    return rules;
  }

  /** As in Hadoop, a minimum overrules a lower maximum. It may be infinite. */
  maximumOf({ queue, partition }: Account): Resource {
    const { minimum, maximum } = this.rulesOf(queue);
    const resolved = resolve(maximum, partition.total);
    return eachKind((kind) => Math.max(resolved[kind], minimum[kind]));
  }

  takesApplications(queue: Queue): boolean {
    return queue.isLeaf && !this.rulesOf(queue).isParent;
  }

  /** A queue that is not declared, or no longer, stays for as long as it has applications. */
  layout(current: QueueTree): QueueLayout {
    return this.#layoutOf(this.allocations.root, current.root);
  }

  route(applicant: Applicant, tree: QueueTree): Routing {
    // Neither rules nor access lists that have changed since may cost a running application its queue.
    const placed = applicant.resumed
      ? { path: applicant.queue }
      : placeByRules(this.placementRules, applicant, {
          isDeclared: (path) => this.allocations.declared(path) !== undefined,
          isLeaf: (path) => this.#isLeaf(path, tree),
        });
    if ('refusal' in placed) return placed;
    const { path } = placed;
    const fault = this.#faultOf(path, applicant, tree);
    if (fault !== undefined) return { refusal: `to queue ${path}: ${fault}` };
    return { leaf: this.#inUse(path, tree) ?? this.#make(path, tree) };
  }

  #layoutOf(rules: QueueRules, queue: Queue | undefined): QueueLayout {
    const busy = new Map(
      queue?.children.filter(({ applications }) => applications > 0).map((child) => [child.name, child]),
    );
    const names = new Set([...rules.children.map(({ name }) => name), ...busy.keys()]);
    return {
      name: rules.name,
      children: [...names].map((name) =>
        this.#layoutOf(this.allocations.childOf(rules, name), busy.get(name)),
      ),
    };
  }

  /** A queue that was made on demand and is now empty stands in nobody's way. */
  #inUse(path: string, tree: QueueTree): Queue | undefined {
    const queue = tree.named(path).find((each) => each.path === path);
    return queue && (queue.applications > 0 || this.rulesOf(queue).declared) ? queue : undefined;
  }

  #isLeaf(path: string, tree: QueueTree): boolean {
    const queue = this.#inUse(path, tree);
    return queue !== undefined && this.takesApplications(queue);
  }

  /** All is checked before a queue is made, so that a refusal leaves none behind. */
  #faultOf(path: string, applicant: Applicant, tree: QueueTree): string | undefined {
    const [, ...names] = path.split('.');
    if (names.length > MAX_DEPTH) return `queues nest at most ${MAX_DEPTH} deep`;
    if (names.some((name) => name === '' || name !== name.trim())) {
      return 'illegal queue name, with a part that is empty, or starts or ends with a blank';
    }
    let rules = this.allocations.root;
    for (const name of names) {
      if (this.#isLeaf(rules.path, tree))
        return `${rules.path} is a leaf queue, so no queue can be made in it`;
      const child = this.allocations.childOf(rules, name);
      if (child.sharing === 'drf' && rules.sharing === 'fair') {
        return `it would get the default schedulingPolicy drf, which its parent ${rules.path} lacks`;
      }
      rules = child;
    }
    if (this.#inUse(path, tree) !== undefined && !this.#isLeaf(path, tree))
      return `${path} is not a leaf queue`;
    return applicant.resumed || permits(rules, applicant, 'submit')
      ? undefined
      : 'the user does not have permission to submit there. See aclSubmitApps';
  }

  #hasAbandoned(queue: Queue): boolean {
    return (
      (queue.applications === 0 && !this.rulesOf(queue).declared) ||
      queue.children.some((child) => this.#hasAbandoned(child))
    );
  }

  /** Empty queues go at the same time, so that the tree can't grow without bound. */
  #make(path: string, tree: QueueTree): Queue {
    if (this.#hasAbandoned(tree.root)) tree.reshape(this.layout(tree));
    const [, ...names] = path.split('.');
    return names.reduce(
      (parent, name) => parent.children.find((child) => child.name === name) ?? tree.addChild(parent, name),
      tree.root,
    );
  }
}

/** Whoever may administer a queue may also submit to it. */
export function permits(
  { submitters, administrators }: QueueRules,
  person: Person,
  access: 'submit' | 'administer',
): boolean {
  const lists = access === 'submit' ? [...submitters, ...administrators] : administrators;
  return lists.some((list) => list(person));
}

import { IOException } from '../../shared/protocol/exceptions.ts';
import type { NodeLabel } from '../../shared/protocol/yarn/labels.ts';
import { type LabelledNode, labelNameFault } from '../../shared/yarn/labels.ts';
import { NO_LABEL } from './scheduler/partition.ts';
import type { Scheduler } from './scheduler/scheduler.ts';
import type { Store } from './state.ts';

/** `node` is a daemon's name, a host, or a host and port. */
export type Assignment = Readonly<{ node: string; label: string }>;

/** All that is kept of labels. It is small and seldom changes, so each change makes a new one. */
export type LabelBook = Readonly<{
  labels: readonly NodeLabel[];
  /** The oldest first. */
  assignments: readonly Assignment[];
  /** What the settings said when they were last applied. */
  configured: readonly LabelledNode[];
}>;

/** In a queue's list of labels, all of them. */
const ANY_LABEL = '*';

/** Which labels exist, and which nodes they are meant for. A change that is refused changes nothing. */
export class Labels {
  #book: LabelBook = { labels: [], assignments: [], configured: [] };
  #byName = new Map<string, NodeLabel>();
  #positionByNode = new Map<string, number>();

  constructor(
    private readonly scheduler: Scheduler,
    private readonly store: Store,
  ) {
    this.#open(store.state.labels.rows.get('latest') ?? this.#book);
  }

  /** The empty label, that of unlabelled nodes, always exists. */
  has(name: string): boolean {
    return name === NO_LABEL || this.#byName.has(name);
  }

  all(): NodeLabel[] {
    return [...this.#book.labels];
  }

  /** The latest assignment under any of a node's names counts. */
  labelOf(names: readonly string[]): string {
    const latest = Math.max(...names.map((name) => this.#positionByNode.get(name) ?? -1));
    return this.#book.assignments[latest]?.label ?? NO_LABEL;
  }

  add(labels: readonly NodeLabel[]): void {
    for (const { name, isExclusive } of labels) {
      const fault = labelNameFault(name);
      if (fault !== undefined) throw IOException(fault);
      if (this.#byName.get(name)?.isExclusive !== !isExclusive) continue;
      throw IOException(
        `Exclusivity cannot be modified for an existing label with : <${name}:exclusivity=${isExclusive}>`,
      );
    }
    this.#change({ labels: [...this.#book.labels, ...labels] });
  }

  remove(names: readonly string[]): void {
    for (const name of names) this.#checkRemovable(name);
    const { labels, assignments } = this.#book;
    this.#change({
      labels: labels.filter(({ name }) => !names.includes(name)),
      assignments: assignments.map((each) =>
        names.includes(each.label) ? { ...each, label: NO_LABEL } : each,
      ),
    });
  }

  assign(assignments: readonly Assignment[]): void {
    const unknown = assignments.find(({ label }) => !this.has(label));
    if (unknown !== undefined) {
      throw IOException(
        `Not all labels being replaced contained by known label collections, please check, new labels=[${unknown.label}]`,
      );
    }
    this.#change({ assignments: [...this.#book.assignments, ...assignments] });
  }

  /** Applies only what has changed in the settings, so that a restart does not undo an administrator's work. */
  configure(configured: readonly LabelledNode[]): void {
    const before = this.#book.configured;
    const [dropped, added] = [missingFrom(configured, before), missingFrom(before, configured)];
    if (dropped.length + added.length === 0) return;
    this.#change({
      configured,
      labels: [...this.#book.labels, ...added.map(({ label }) => label)],
      assignments: [
        ...this.#book.assignments,
        ...dropped.map(({ node }) => ({ node, label: NO_LABEL })),
        ...added.map(({ node, label }) => ({ node, label: label.name })),
      ],
    });
  }

  #checkRemovable(name: string): void {
    if (!this.#byName.has(name))
      throw IOException(
        `Node label=${name} to be removed doesn't existed in cluster node labels collection.`,
      );
    const { policy, queues } = this.scheduler;
    const user = queues.root
      .subtree()
      .find((queue) => policy.mayUseLabel(queue, name) && !policy.mayUseLabel(queue, ANY_LABEL));
    if (user === undefined) return;
    throw IOException(
      `Cannot remove label=${name}, because queue=${user.path} is using this label. Please remove label on queue before remove the label`,
    );
  }

  #change(change: Partial<LabelBook>): void {
    const { labels, assignments, configured } = { ...this.#book, ...change };
    const book = {
      labels: latestOfEach(labels, ({ name }) => name),
      assignments: latestOfEach(assignments, ({ node }) => node),
      configured,
    };
    this.store.journal.commit({ kind: 'labelsChanged', book });
    this.#open(book);
  }

  #open(book: LabelBook): void {
    this.#book = book;
    this.#byName = new Map(book.labels.map((label) => [label.name, label]));
    this.#positionByNode = new Map(book.assignments.map(({ node }, position) => [node, position]));
    for (const { name, isExclusive } of book.labels) this.scheduler.partition(name).lendsRoom = !isExclusive;
  }
}

function latestOfEach<T>(items: readonly T[], keyOf: (item: T) => string): T[] {
  const latest = new Map(items.map((item, position) => [keyOf(item), position]));
  return items.filter((item, position) => latest.get(keyOf(item)) === position);
}

function missingFrom(known: readonly LabelledNode[], entries: readonly LabelledNode[]): LabelledNode[] {
  const keyOf = ({ node, label }: LabelledNode): string => `${node} ${label.name} ${label.isExclusive}`;
  const keys = new Set(known.map(keyOf));
  return entries.filter((entry) => !keys.has(keyOf(entry)));
}

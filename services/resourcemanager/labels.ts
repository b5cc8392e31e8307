import { IOException } from '../../shared/protocol/exceptions.ts';
import type { NodeLabel } from '../../shared/protocol/yarn/labels.ts';
import { NO_LABEL } from './scheduler/partition.ts';
import type { Scheduler } from './scheduler/scheduler.ts';

/** `node` is a daemon's name, a host, or a host and port. */
export type Assignment = Readonly<{ node: string; label: string }>;

const LABEL_NAME = /^[0-9a-z][\w-]*$/i;
const LONGEST_NAME = 255;

/** Which labels exist, and which nodes they are meant for. A change that is refused changes nothing. */
export class Labels {
  readonly #byName = new Map<string, NodeLabel>();
  readonly #assignments = new Map<string, Assignment & Readonly<{ order: number }>>();
  #assignmentsMade = 0;

  constructor(private readonly scheduler: Scheduler) {}

  /** The empty label, that of unlabelled nodes, always exists. */
  has(name: string): boolean {
    return name === NO_LABEL || this.#byName.has(name);
  }

  all(): NodeLabel[] {
    return [...this.#byName.values()];
  }

  /** The latest assignment under any of a node's names counts. */
  labelOf(names: readonly string[]): string {
    const assignments = names.flatMap((name) => this.#assignments.get(name) ?? []);
    return assignments.sort((a, b) => b.order - a.order)[0]?.label ?? NO_LABEL;
  }

  add(labels: readonly NodeLabel[]): void {
    for (const { name, isExclusive } of labels) {
      checkLabelName(name);
      if (this.#byName.get(name)?.isExclusive !== !isExclusive) continue;
      throw IOException(
        `Exclusivity cannot be modified for an existing label with : <${name}:exclusivity=${isExclusive}>`,
      );
    }
    for (const { name, isExclusive } of labels) {
      this.#byName.set(name, { name, isExclusive });
      this.scheduler.partition(name).lendsRoom = !isExclusive;
    }
  }

  remove(names: readonly string[]): void {
    const unknown = names.find((name) => !this.#byName.has(name));
    if (unknown !== undefined) {
      throw IOException(
        `Node label=${unknown} to be removed doesn't existed in cluster node labels collection.`,
      );
    }
    for (const name of names) this.#byName.delete(name);
    for (const [node, assignment] of this.#assignments) {
      if (!this.has(assignment.label)) this.#assignments.set(node, { ...assignment, label: NO_LABEL });
    }
  }

  assign(assignments: readonly Assignment[]): void {
    const unknown = assignments.find(({ label }) => !this.has(label));
    if (unknown !== undefined) {
      throw IOException(
        `Not all labels being replaced contained by known label collections, please check, new labels=[${unknown.label}]`,
      );
    }
    for (const each of assignments)
      this.#assignments.set(each.node, { ...each, order: ++this.#assignmentsMade });
  }
}

export function checkLabelName(name: string): void {
  if (name === '' || name.length > LONGEST_NAME)
    throw IOException(`label added is empty or exceeds ${LONGEST_NAME} character(s)`);
  if (LABEL_NAME.test(name)) return;
  throw IOException(
    `label name should only contains {0-9, a-z, A-Z, -, _} and should not started with {-,_}, now it is= ${name}`,
  );
}

import { ConfigurationError } from '../../../shared/config/configuration.ts';
import { Queue } from './queue.ts';

export type QueueLayout = Readonly<{ name: string; children: readonly QueueLayout[] }>;

/** The queues, by name. A queue keeps its identity, and so its books, for as long as its path is in the layout. */
export class QueueTree {
  readonly root = new Queue('root');
  readonly #byName = new Map<string, Queue[]>();

  /** By full path, or by last name, which several queues may share. */
  named(name: string): readonly Queue[] {
    return this.#byName.get(name) ?? [];
  }

  /** Throws if an application would be left without a leaf. */
  check(layout: QueueLayout): void {
    checkKeepsApplications(this.root, layout);
  }

  /** Changes nothing if `check` throws. */
  reshape(layout: QueueLayout): void {
    this.check(layout);
    shape(this.root, layout);
    this.#byName.clear();
    for (const queue of this.root.subtree()) this.#index(queue);
  }

  /** For a policy that makes queues on demand. */
  addChild(parent: Queue, name: string): Queue {
    const child = new Queue(name, parent);
    parent.children.push(child);
    parent.revision++;
    this.#index(child);
    return child;
  }

  #index(queue: Queue): void {
    for (const name of new Set([queue.name, queue.path]))
      this.#byName.set(name, [...this.named(name), queue]);
  }
}

function checkKeepsApplications(queue: Queue, layout: QueueLayout | undefined): void {
  if (queue.applications === 0) return;
  const refuse = (change: string): never => {
    throw new ConfigurationError(`Queue ${queue.path} can't ${change}: it has unfinished applications`);
  };
  if (layout === undefined) refuse('be removed');
  else if (queue.isLeaf && layout.children.length > 0) refuse('be given child queues');
  for (const child of queue.children) {
    checkKeepsApplications(
      child,
      layout?.children.find(({ name }) => name === child.name),
    );
  }
}

function shape(queue: Queue, layout: QueueLayout): void {
  queue.revision++;
  const former = new Map(queue.children.splice(0).map((child) => [child.name, child]));
  for (const childLayout of layout.children) {
    const child = former.get(childLayout.name) ?? new Queue(childLayout.name, queue);
    queue.children.push(child);
    shape(child, childLayout);
  }
}

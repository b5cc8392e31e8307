import type { Logger } from '../../shared/host/host.ts';
import type { Journal } from '../../shared/journal/journal.ts';
import type { Edit } from './edits/index.ts';
import type { Namespace } from './state/namespace.ts';

/** Frees the deleted trees that were too large for one edit: a slice for each write of the journal. */
export class Purger {
  #isRunning = false;

  constructor(
    private readonly namespace: Namespace,
    private readonly journal: Journal<Edit>,
    private readonly log: Logger,
  ) {}

  wake(): void {
    if (this.#isRunning || this.namespace.detached.size === 0) return;
    this.#isRunning = true;
    this.#run().catch((err) => this.log.warn({ err }, 'Purging stopped'));
  }

  async #run(): Promise<void> {
    const { detached } = this.namespace;
    for (const top of detached) {
      while (detached.has(top)) {
        await this.journal.whenDurable();
        this.journal.commit({ kind: 'purge', id: top.id });
      }
    }
    this.#isRunning = false;
  }
}

import type { ApplicationReport } from '../../../shared/protocol/yarn/reports.ts';
import type { ClusterNode } from '../cluster-node.ts';
import type { ApplicationRecord } from '../state.ts';

/** How far the nodes are with one application's logs. Clients wait on this before they read them. */
export class LogAggregation {
  /** By the daemon's name, since it may restart in between. */
  readonly #awaited = new Map<string, ClusterNode>();

  /** A failure is all that outlasts a restart: nodes that are still at work register with the application. */
  constructor(
    private readonly record: Pick<ApplicationRecord, 'hasLostLogs'>,
    private readonly storeFailure: () => void,
  ) {}

  expect(node: ClusterNode): void {
    this.#awaited.set(node.name, node);
  }

  settle(node: ClusterNode, succeeded: boolean): void {
    this.#awaited.delete(node.name);
    if (!succeeded) this.storeFailure();
  }

  status(applicationIsOver: boolean): ApplicationReport['logAggregation'] {
    if (!applicationIsOver) return 'LOG_NOT_START';
    for (const { lostBecause } of this.#awaited.values()) {
      if (lostBecause === undefined)
        return this.record.hasLostLogs ? 'LOG_RUNNING_WITH_FAILURE' : 'LOG_RUNNING';
    }
    if (this.record.hasLostLogs) return 'LOG_FAILED';
    return this.#awaited.size > 0 ? 'LOG_TIME_OUT' : 'LOG_SUCCEEDED';
  }
}

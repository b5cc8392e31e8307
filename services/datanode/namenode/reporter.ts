import type { Clock } from '../../../shared/host/host.ts';
import { withTimeout } from '../../../shared/host/time.ts';
import {
  type DatanodeProtocol,
  MAX_REPLICAS_PER_REPORT,
  type ReplicaReport,
} from '../../../shared/protocol/hdfs/datanode-protocol.ts';
import type { Argument } from '../../../shared/protocol/protocol.ts';
import type { Label } from '../storage/label.ts';
import type { ReplicaStore } from '../storage/replica-store.ts';

/** How long a write waits for a NameNode that does not answer. The report itself is not given up. */
const PATIENCE_MS = 1000;

export type Report = Argument<DatanodeProtocol, 'reportReplicas'>;

/** What has happened since the last report was put together. */
class News {
  readonly changed = new Set<number>();
  readonly failedCopies = new Set<number>();
  readonly arrived = Promise.withResolvers<void>();
  readonly delivered = Promise.withResolvers<void>();
}

/** Tells the NameNode about replicas. Changes that come during one call all go into the next. */
export class Reporter {
  /** Undefined between sessions, since the next one begins with a full report. */
  #news: News | undefined;
  /** By block id, until the replica has been reported. */
  readonly #replacedUuids = new Map<number, string>();
  /** The ids of the replicas that were deleted on command, until that has been reported. */
  readonly #deleted = new Set<number>();
  /** Remembered, since a restarted NameNode would take these replicas for good ones. */
  readonly #corrupt = new WeakSet<Label>();

  constructor(
    private readonly clock: Clock,
    private readonly store: ReplicaStore,
  ) {}

  /** Resolves when the NameNode knows, or cannot be told just now. */
  async changed(blockId: number): Promise<void> {
    const delivered = this.#note('changed', blockId);
    if (delivered)
      await withTimeout(this.clock, PATIENCE_MS, 'reporting a replica', delivered).catch(() => {});
  }

  /** Like `changed`, for a replica that was moved here from that DataNode. */
  replaced(blockId: number, datanodeUuid: string): Promise<void> {
    this.#replacedUuids.set(blockId, datanodeUuid);
    return this.changed(blockId);
  }

  /** A deletion that the NameNode ordered has ended, whether or not it has spared the replica. */
  deletionEnded(blockId: number): void {
    if (!this.store.get(blockId)) this.#deleted.add(blockId);
    void this.#note('changed', blockId);
  }

  corrupt(blockId: number): void {
    const replica = this.store.get(blockId);
    if (replica) this.#corrupt.add(replica.label);
    void this.#note('changed', blockId);
  }

  copyFailed(blockId: number): void {
    void this.#note('failedCopies', blockId);
  }

  /** Sends the full report, and then the changes, until a call fails or `endSession` is called. */
  async runSession(send: (report: Report) => Promise<unknown>, onFullReportTaken: () => void): Promise<void> {
    let news = new News();
    this.#news = news;
    const isCurrent = (): boolean => this.#news === news;

    for (const blockIds of inReportSizes(this.store.blockIds())) {
      if (!isCurrent()) return;
      await send(this.#describe(blockIds));
    }
    // Whatever changed during the listing must be told before the NameNode forgets what it has not heard of.
    for (let endsFullReport = true; isCurrent(); endsFullReport = false) {
      const { changed, failedCopies, delivered } = news;
      news = new News();
      this.#news = news;
      try {
        const parts = [...inReportSizes(changed)];
        const lastPart = parts.pop() ?? [];
        for (const blockIds of parts) await send(this.#describe(blockIds));
        await send({ ...this.#describe(lastPart), failedCopyBlockIds: [...failedCopies], endsFullReport });
      } finally {
        delivered.resolve();
      }
      if (endsFullReport) onFullReportTaken();
      await news.arrived.promise;
    }
  }

  endSession(): void {
    this.#news?.arrived.resolve();
    this.#news?.delivered.resolve();
    this.#news = undefined;
  }

  #note(kind: 'changed' | 'failedCopies', blockId: number): Promise<void> | undefined {
    this.#news?.[kind].add(blockId);
    this.#news?.arrived.resolve();
    return this.#news?.delivered.promise;
  }

  #describe(blockIds: readonly number[]): Report {
    const byVolume = new Map(this.store.volumes.map((volume) => [volume, [] as ReplicaReport[]]));
    const deletedBlockIds: number[] = [];
    const corruptBlockIds: number[] = [];
    for (const blockId of blockIds) {
      const replica = this.store.get(blockId);
      const replacedUuid = this.#replacedUuids.get(blockId);
      this.#replacedUuids.delete(blockId);
      // A late writer may have made it anew. The NameNode would take that for old news, and never hear of it again.
      const wasDeleted = this.#deleted.delete(blockId);
      if (wasDeleted && replica) void this.#note('changed', blockId);
      if (wasDeleted || replica === undefined || replica.label.state === 'TEMPORARY') {
        deletedBlockIds.push(blockId);
      } else {
        if (this.#corrupt.has(replica.label)) corruptBlockIds.push(blockId);
        const { generationStamp, state } = replica.label;
        byVolume
          .get(replica.volume)
          ?.push({ blockId, generationStamp, state, numBytes: replica.stored.length, replacedUuid });
      }
    }
    const storages = [...byVolume].map(([{ storageId }, replicas]) => ({ storageId, replicas }));
    return { storages, deletedBlockIds, corruptBlockIds };
  }
}

function* inReportSizes(blockIds: Iterable<number>): Generator<number[]> {
  const all = [...blockIds];
  for (let at = 0; at < all.length; at += MAX_REPLICAS_PER_REPORT)
    yield all.slice(at, at + MAX_REPLICAS_PER_REPORT);
}

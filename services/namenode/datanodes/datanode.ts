import type { AdminState } from '../../../shared/protocol/hdfs/client/admin.ts';
import type { StorageReport } from '../../../shared/protocol/hdfs/datanode-protocol.ts';
import type { DatanodeId, DatanodeInfo, StorageType } from '../../../shared/protocol/hdfs/types.ts';
import { IdSet } from '../collections/id-set.ts';
import type { Mailbox } from './mailbox.ts';

/** One volume of a DataNode. */
export type Storage = {
  readonly id: string;
  readonly node: DataNode;
  type: StorageType;
  capacityBytes: number;
  usedBytes: number;
  remainingBytes: number;
  failed: boolean;
};

/** Whether a replica here counts towards its block's replication. */
export function isInService({ node }: Storage): boolean {
  return node.adminState === 'NORMAL';
}

/**
 * - `reporting`: registered, and sending its full report.
 * - `ready`: fit to be given blocks.
 * - `disconnected`: may be back in a moment, so its replicas still count.
 * - `dead`: its replicas are written off, until it registers again.
 */
export type DataNodeStatus = 'reporting' | 'ready' | 'disconnected' | 'dead';

/** What the NameNode knows of one DataNode. None of it is stored. */
export class DataNode {
  status: DataNodeStatus = 'dead';
  adminState: AdminState = 'NORMAL';
  /** It has been silent for a suspiciously long time, though not yet for long enough to be dead. */
  isStale = false;
  /** These two are on the wall clock, and only for reports. */
  heardAtMs = 0;
  fullyReportedAtMs = 0;
  transferCount = 0;
  /** There is one while the node is connected. */
  mailbox: Mailbox | undefined;
  storages: ReadonlyMap<string, Storage> = new Map();
  /** The blocks of which it is known to have a replica, in whatever state. */
  readonly blockIds = new IdSet();
  /** Those of `blockIds` that were learnt in an earlier session, and have not been reported since. */
  unconfirmedBlockIds = new IdSet();

  constructor(
    public name: string,
    public id: DatanodeId,
    public rack: string,
  ) {}

  /** What users may call it. */
  get aliases(): string[] {
    const { hostName, ipAddr, xferPort } = this.id;
    return [this.name, hostName, ipAddr, `${hostName}:${xferPort}`, `${ipAddr}:${xferPort}`];
  }

  get info(): DatanodeInfo {
    const info = { id: this.id, location: this.rack, capacity: 0, dfsUsed: 0, remaining: 0 };
    for (const storage of this.storages.values()) {
      info.capacity += storage.capacityBytes;
      info.dfsUsed += storage.usedBytes;
      info.remaining += storage.remainingBytes;
    }
    return info;
  }

  /** A storage stays the same object, since replicas point at it. */
  updateStorages(reports: readonly StorageReport[]): void {
    const storages = reports.map(({ storageId: id, ...usage }): [string, Storage] => [
      id,
      Object.assign(this.storages.get(id) ?? { id, node: this }, usage),
    ]);
    this.storages = new Map(storages);
  }

  /** The volume of that type with the most room, if that is enough. */
  storageFor(sizeBytes: number, type: StorageType = 'DISK'): Storage | undefined {
    let best: Storage | undefined;
    for (const storage of this.storages.values()) {
      if (
        storage.type === type &&
        !storage.failed &&
        storage.remainingBytes >= (best?.remainingBytes ?? sizeBytes)
      )
        best = storage;
    }
    return best;
  }
}

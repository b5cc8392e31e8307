import type {
  DatanodeReport,
  DatanodeReportType,
  DatanodeStorageReport,
  OpenFileEntry,
  OpenFilesType,
  SafeModeAction,
} from '../protocol/hdfs/client/admin.ts';
import type { ClientProtocol } from '../protocol/hdfs/client-protocol.ts';
import type { FileStatus, ServerDefaults } from '../protocol/hdfs/types.ts';
import type { Response } from '../protocol/protocol.ts';
import { childPath } from './path.ts';
import { Topic } from './topic.ts';

/** A file with the locations of its blocks, or a directory. */
export type LocatedEntry = FileStatus & Readonly<{ fullPath: string }>;

/** What operators ask of a NameNode. Most of it is for the superuser alone. */
export class Admin extends Topic {
  /** Returns whether safe mode is on afterwards. */
  async safeMode(action: SafeModeAction = 'SAFEMODE_GET'): Promise<boolean> {
    return (await this.nameNode.call('setSafeMode', { action })).result;
  }

  async dataNodes(type: DatanodeReportType = 'ALL'): Promise<DatanodeReport[]> {
    return (await this.nameNode.call('getDatanodeReport', { type })).nodes;
  }

  /** The live DataNodes, each with its volumes. */
  async storages(): Promise<DatanodeStorageReport[]> {
    return (await this.nameNode.call('getDatanodeStorageReport', { type: 'LIVE' })).reports;
  }

  async slowDataNodes(): Promise<DatanodeReport[]> {
    return (await this.nameNode.call('getSlowDatanodeReport', {})).nodes;
  }

  stats(): Promise<Response<ClientProtocol, 'getFsStats'>> {
    return this.nameNode.call('getFsStats', {});
  }

  blockStats(): Promise<Response<ClientProtocol, 'getFsReplicatedBlockStats'>> {
    return this.nameNode.call('getFsReplicatedBlockStats', {});
  }

  blockGroupStats(): Promise<Response<ClientProtocol, 'getFsECBlockGroupStats'>> {
    return this.nameNode.call('getFsECBlockGroupStats', {});
  }

  async serverDefaults(): Promise<ServerDefaults> {
    return (await this.nameNode.call('getServerDefaults', {})).serverDefaults;
  }

  /** Has the NameNode read its lists of included and excluded hosts again. */
  async refreshNodes(): Promise<void> {
    await this.nameNode.call('refreshNodes', {});
  }

  /** Needs safe mode. Returns false if the last checkpoint is within both limits, so that none was made. */
  async saveNamespace({ maxAgeSeconds = 0, maxEdits = 0 } = {}): Promise<boolean> {
    return (await this.nameNode.call('saveNamespace', { timeWindow: maxAgeSeconds, txGap: maxEdits })).saved;
  }

  /** Returns the number of the next edit. */
  async rollEdits(): Promise<number> {
    return (await this.nameNode.call('rollEdits', {})).newSegmentTxId;
  }

  async setBalancerBandwidth(bytesPerSecond: number): Promise<void> {
    await this.nameNode.call('setBalancerBandwidth', { bandwidth: bytesPerSecond });
  }

  async *openFiles(path = '/', type: OpenFilesType = 'ALL_OPEN_FILES'): AsyncIterable<OpenFileEntry> {
    const request = { id: 0, types: [type], path: this.resolve(path) };
    for (;;) {
      const { entries, hasMore } = await this.nameNode.call('listOpenFiles', request);
      yield* entries;
      const last = entries.at(-1);
      if (!hasMore || !last) return;
      request.id = last.id;
    }
  }

  /** Undefined when nothing is there. Unlike opening the file, it leaves the access time alone. */
  async locate(path: string, { needBlockToken = false } = {}): Promise<LocatedEntry | undefined> {
    const src = this.resolve(path);
    const { status } = await this.nameNode.call('getLocatedFileInfo', { src, needBlockToken });
    return status && { ...status, fullPath: src };
  }

  /** The path and all below it, depth first. What is deleted meanwhile is left out. */
  async *walk(path: string): AsyncIterable<LocatedEntry> {
    const root = await this.locate(path);
    if (root) yield* this.#walkFrom(root);
  }

  async *#walkFrom(entry: LocatedEntry): AsyncIterable<LocatedEntry> {
    yield entry;
    if (entry.fileType !== 'IS_DIR') return;
    const request = { src: entry.fullPath, startAfter: Buffer.alloc(0) as Buffer, needLocation: true };
    for (;;) {
      const { dirList } = await this.nameNode.call('getListing', request);
      for (const child of dirList?.partialListing ?? []) {
        yield* this.#walkFrom({ ...child, fullPath: childPath(entry.fullPath, child.path.toString()) });
        request.startAfter = child.path;
      }
      if (!dirList?.remainingEntries) return;
    }
  }
}

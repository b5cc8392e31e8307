import { NO_POLICY_ID } from '../../../shared/hdfs/storage-policy.ts';
import { HadoopIllegalArgumentException } from '../../../shared/protocol/exceptions.ts';
import type { readingMethods } from '../../../shared/protocol/hdfs/client/reading.ts';
import type { Reader } from '../blocks/locator.ts';
import { type Directory, File, type Inode } from '../state/inode.ts';
import { DOT_SNAPSHOT, isDotSnapshot, PastFile } from '../state/snapshots/views.ts';
import { fileToOpen, fileToRead, lookUpToRead, probe } from './lookup.ts';
import type { Context, Operations } from './operation.ts';
import { snapshottableAt } from './snapshots.ts';
import { asSnapshottable, type Status, statusOf } from './status.ts';
import { checkReadable } from './xattrs.ts';

export const readingOperations: Operations<typeof readingMethods> = {
  getFileInfo: (context, { src }) => describe(context, src),
  getFileLinkInfo: (context, { src }) => describe(context, src),

  getLocatedFileInfo(context, { src = '', needBlockToken }) {
    const { ip, user } = context.call.caller;
    return describe(
      context,
      src,
      needBlockToken ? { ip, user, mayMove: context.permissions.isSuperuser } : { ip },
    );
  },

  getListing(context, { src, startAfter, needLocation }) {
    const path = lookUpToRead(context, src);
    const { inode } = path;
    // Only to tell why there is none.
    if (!inode && path.name === DOT_SNAPSHOT) snapshottableAt(context, probe(context, path.parentPath));
    if (!inode) return {};
    const reader = needLocation ? { ip: context.call.caller.ip } : undefined;
    if (inode instanceof File) {
      return { dirList: { partialListing: [locatedStatus(context, inode, reader)], remainingEntries: 0 } };
    }
    context.permissions.check(inode, 'READ_EXECUTE');
    return { dirList: listPage(context, inode, startAfter.toString(), reader) };
  },

  getBlockLocations(context, { src, offset, length }) {
    if (offset < 0 || length < 0) {
      throw HadoopIllegalArgumentException(`Negative offset or length is not supported. File: ${src}`);
    }
    const file = fileToOpen(context, src);
    checkReadable(context, file);
    const locations = context.locator.forReading(file, context.call.caller, offset, length);
    if (locations.blocks?.some((block) => !block.locations?.length)) {
      context.safeMode.refuse(`Zero blocklocations for ${src}`);
    }
    if (!(file instanceof PastFile)) noteAccess(context, file);
    return { locations };
  },

  isFileClosed: (context, { src }) => ({ result: fileToRead(context, src).writer === undefined }),

  getPreferredBlockSize: (context, { src }) => ({ blockSize: fileToRead(context, src).blockSizeBytes }),

  reportBadBlocks({ state, topology, replicas }, { blocks }) {
    for (const { block, locations } of blocks) {
      // What the reader found wrong may have been replaced since.
      if (state.blocks.get(block.blockId)?.generationStamp !== block.generationStamp) continue;
      for (const { id } of locations) {
        const node = topology.byUuid.get(id.datanodeUuid);
        if (node) replicas.markCorrupt(block.blockId, node);
      }
    }
    return {};
  },
};

function describe(context: Context, src: string, reader?: Reader): { status?: Status } {
  // To the superuser alone, a path beneath a file is simply missing.
  const { inode } = context.permissions.isSuperuser ? probe(context, src) : lookUpToRead(context, src);
  if (reader?.user !== undefined && inode instanceof File) checkReadable(context, inode);
  return { status: inode && locatedStatus(context, inode, reader) };
}

function locatedStatus(
  { locator, state }: Context,
  inode: Inode,
  reader: Reader | undefined,
  name?: string,
): Status {
  const status = statusOf(
    inode,
    name,
    reader && inode instanceof File ? locator.forReading(inode, reader) : undefined,
  );
  return state.snapshots.folderAt(inode) ? asSnapshottable(status) : status;
}

/** With locations, the limit counts replicas too, so that a page of huge files stays small. */
function listPage(
  context: Context,
  directory: Directory,
  after: string,
  reader: Reader | undefined,
): { partialListing: Status[]; remainingEntries: number } {
  const { entries, remaining } = directory.children.page(after, context.settings.listLimit);
  const partialListing: Status[] = [];
  let replicaBudget = context.settings.listLimit;
  for (const entry of entries) {
    if (replicaBudget <= 0) break;
    const status = locatedStatus(context, entry, reader, entry.name);
    partialListing.push(isDotSnapshot(directory) ? asListedSnapshot(status, directory) : status);
    if (reader && entry instanceof File) replicaBudget -= entry.blocks.length * entry.replication;
  }
  return { partialListing, remainingEntries: remaining + entries.length - partialListing.length };
}

/** Hadoop lists a snapshot without a storage policy, and with the number of entries that its folder has now. */
function asListedSnapshot(status: Status, { parent }: Directory): Status {
  return { ...status, storagePolicy: NO_POLICY_ID, childrenNum: parent?.children.size };
}

/** Access times are coarse, or else every read would be a write. */
function noteAccess(context: Context, { id, modifiedMs, accessedMs }: File): void {
  const precisionMs = context.settings.accessTimePrecisionMs;
  const nowMs = context.nowMs();
  if (precisionMs > 0 && nowMs > accessedMs + precisionMs && !context.safeMode.isOn) {
    context.commit({ kind: 'setTimes', id, modifiedMs, accessedMs: nowMs });
  }
}

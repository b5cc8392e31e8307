import { posix } from 'node:path';
import { text } from '../../../shared/config/values.ts';
import type { DiffEntry, DiffListingEntry } from '../../../shared/protocol/hdfs/client/snapshots.ts';
import { fileStatusJson } from '../json.ts';
import type { Call, Operations } from '../operation.ts';
import { long } from '../parameters.ts';

const DIFF_TYPES: Readonly<Record<string, string>> = {
  '+': 'CREATE',
  '-': 'DELETE',
  M: 'MODIFY',
  R: 'RENAME',
};
const NO_INDEX = -1;

export const snapshotOperations: Operations = {
  async 'PUT ALLOWSNAPSHOT'({ nameNode, path }) {
    await nameNode.call('allowSnapshot', { snapshotRoot: path });
  },

  async 'PUT DISALLOWSNAPSHOT'({ nameNode, path }) {
    await nameNode.call('disallowSnapshot', { snapshotRoot: path });
  },

  async 'PUT CREATESNAPSHOT'({ nameNode, path, parameters }) {
    const snapshotName = parameters.text('snapshotname');
    return {
      Path: (await nameNode.call('createSnapshot', { snapshotRoot: path, snapshotName })).snapshotPath,
    };
  },

  async 'PUT RENAMESNAPSHOT'({ nameNode, path, parameters }) {
    await nameNode.call('renameSnapshot', {
      snapshotRoot: path,
      oldName: parameters.required('oldsnapshotname', text),
      newName: parameters.required('snapshotname', text),
    });
  },

  async 'DELETE DELETESNAPSHOT'({ nameNode, path, parameters }) {
    const snapshotName = parameters.required('snapshotname', text);
    await nameNode.call('deleteSnapshot', { snapshotRoot: path, snapshotName });
  },

  async 'GET GETSNAPSHOTTABLEDIRECTORYLIST'({ nameNode }) {
    const { listing } = await nameNode.call('getSnapshottableDirListing', {});
    const directories = listing?.entries.map(({ status, parentPath, snapshotCount, snapshotQuota }) => ({
      dirStatus: fileStatusJson(status),
      parentFullPath: parentPath.toString(),
      snapshotNumber: snapshotCount,
      snapshotQuota,
    }));
    return { SnapshottableDirectoryList: directories ?? null };
  },

  async 'GET GETSNAPSHOTLIST'({ nameNode, path }) {
    const { listing } = await nameNode.call('getSnapshotListing', { snapshotRoot: path });
    const snapshots = listing?.entries.map(({ status, parentPath, snapshotId, isDeleted }) => ({
      deletionStatus: isDeleted ? 'DELETED' : 'ACTIVE',
      dirStatus: fileStatusJson(status),
      fullPath: posix.join('/', parentPath.toString(), '.snapshot', status.path.toString()),
      snapshotID: snapshotId,
    }));
    return { SnapshotList: snapshots ?? [] };
  },

  async 'GET GETSNAPSHOTDIFF'(call) {
    const { entries, ...compared } = (await call.nameNode.call('getSnapshotDiffReport', comparison(call)))
      .report;
    return { SnapshotDiffReport: { diffList: entries.map(diffEntryJson), ...compared } };
  },

  async 'GET GETSNAPSHOTDIFFLISTING'(call) {
    const cursor = {
      startPath: Buffer.from(call.parameters.text('snapshotdiffstartpath') ?? ''),
      index: call.parameters.optional('snapshotdiffindex', long({ least: NO_INDEX })) ?? NO_INDEX,
    };
    const { report } = await call.nameNode.call('getSnapshotDiffReportListing', {
      ...comparison(call),
      cursor,
    });
    return {
      SnapshotDiffReportListing: {
        createList: report.created.map(listingEntryJson),
        deleteList: report.deleted.map(listingEntryJson),
        isFromEarlier: report.isFromEarlier,
        lastIndex: report.cursor?.index ?? NO_INDEX,
        lastPath: report.cursor?.startPath.toString() ?? '',
        modifyList: report.modified.map(listingEntryJson),
      },
    };
  },
};

function comparison({
  path,
  parameters,
}: Call): Record<'snapshotRoot' | 'fromSnapshot' | 'toSnapshot', string> {
  return {
    snapshotRoot: path,
    fromSnapshot: parameters.text('oldsnapshotname') ?? '',
    toSnapshot: parameters.text('snapshotname') ?? '',
  };
}

function diffEntryJson({ path, targetPath, label }: DiffEntry): object {
  return { sourcePath: path.toString(), targetPath: targetPath?.toString(), type: DIFF_TYPES[label] };
}

function listingEntryJson({
  path,
  targetPath,
  directoryId,
  fileId = 0,
  isReference,
}: DiffListingEntry): object {
  return {
    dirId: directoryId,
    fileId,
    isReference,
    sourcePath: path.toString(),
    targetPath: targetPath?.toString(),
  };
}

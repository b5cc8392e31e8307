// What the audit log says of each call.
import { posix } from 'node:path';
import type { ClientProtocol } from '../../../shared/protocol/hdfs/client-protocol.ts';
import type { MethodName, Request } from '../../../shared/protocol/protocol.ts';
import { quotaCommand } from '../operations/quotas.ts';

export type Command = Readonly<{
  cmd: string;
  src?: string;
  dst?: string;
  /** The path whose owner, group and mode are recorded, as they are before or after the operation. */
  permBefore?: string;
  permAfter?: string;
}>;

type Paths = Readonly<{ src?: string; path?: string; snapshotRoot?: string }>;
export type Describe<R = Paths> = (request: R) => Command;

/** Steps within an operation that is recorded already, and questions about the server. Hadoop leaves them out too. */
const UNRECORDED = new Set<string>([
  'addBlock',
  'abandonBlock',
  'complete',
  'fsync',
  'renewLease',
  'getAdditionalDatanode',
  'updateBlockForPipeline',
  'updatePipeline',
  'getServerDefaults',
  'getHAServiceState',
  'msync',
] satisfies MethodName<ClientProtocol>[]);

function plain(cmd: string): Describe {
  return ({ src, path, snapshotRoot }) => ({ cmd, src: src ?? path ?? snapshotRoot });
}

function change(cmd: string): Describe {
  return ({ src }) => ({ cmd, src, permAfter: src });
}

/** A method that is missing here is recorded under its own name, with its path. */
const commands: { readonly [K in MethodName<ClientProtocol>]?: Describe<Request<ClientProtocol, K>> } = {
  getBlockLocations: plain('open'),
  getFileInfo: plain('getfileinfo'),
  getFileLinkInfo: plain('getfileinfo'),
  getLocatedFileInfo: ({ src, needBlockToken }) => ({ cmd: needBlockToken ? 'open' : 'getfileinfo', src }),
  getListing: plain('listStatus'),
  getContentSummary: plain('contentSummary'),
  getQuotaUsage: plain('quotaUsage'),

  create: change('create'),
  mkdirs: change('mkdirs'),
  truncate: change('truncate'),
  concat: ({ sources, target }) => ({
    cmd: 'concat',
    src: `[${sources.join(', ')}]`,
    dst: target,
    permAfter: target,
  }),
  setPermission: change('setPermission'),
  setOwner: change('setOwner'),
  setTimes: change('setTimes'),
  setStoragePolicy: change('setStoragePolicy'),
  unsetStoragePolicy: change('unsetStoragePolicy'),
  modifyAclEntries: change('modifyAclEntries'),
  removeAclEntries: change('removeAclEntries'),
  removeDefaultAcl: change('removeDefaultAcl'),
  removeAcl: change('removeAcl'),
  setAcl: change('setAcl'),
  setXAttr: change('setXAttr'),
  removeXAttr: change('removeXAttr'),
  rename: ({ src, dst }) => ({ cmd: 'rename', src, dst, permBefore: src }),
  rename2({ src, dst, overwriteDest, moveToTrash }) {
    const options = [overwriteDest && 'OVERWRITE', moveToTrash && 'TO_TRASH'].filter(Boolean).join(', ');
    return { cmd: `rename (options=[${options || 'NONE'}])`, src, dst, permBefore: src };
  },
  setQuota: ({ path, nameQuota, spaceQuota }) => ({ cmd: quotaCommand(nameQuota, spaceQuota), src: path }),

  createSnapshot: ({ snapshotRoot: src, snapshotName }) => ({
    cmd: 'createSnapshot',
    src,
    dst: snapshotName && snapshotPath(src, snapshotName),
  }),
  deleteSnapshot: ({ snapshotRoot, snapshotName }) => ({
    cmd: 'deleteSnapshot',
    src: snapshotPath(snapshotRoot, snapshotName),
  }),
  renameSnapshot: ({ snapshotRoot, oldName, newName }) => ({
    cmd: 'renameSnapshot',
    src: snapshotPath(snapshotRoot, oldName),
    dst: snapshotPath(snapshotRoot, newName),
  }),
  getSnapshotDiffReport: snapshotDiff,
  getSnapshotDiffReportListing: snapshotDiff,
  getSnapshotListing: plain('ListSnapshot'),
  getSnapshottableDirListing: plain('listSnapshottableDirectory'),

  setSafeMode: ({ action }) => ({ cmd: action.toLowerCase() }),
  getDatanodeReport: () => ({ cmd: 'datanodeReport' }),
  rollEdits: plain('rollEditLog'),
};

function snapshotDiff({
  snapshotRoot,
  fromSnapshot,
  toSnapshot,
}: Request<ClientProtocol, 'getSnapshotDiffReport'>): Command {
  return {
    cmd: 'computeSnapshotDiff',
    src: snapshotPath(snapshotRoot, fromSnapshot),
    dst: snapshotPath(snapshotRoot, toSnapshot),
  };
}

/** No name stands for the folder as it is now. */
function snapshotPath(root: string, name: string): string {
  return name === '' ? root : posix.join(root, '.snapshot', name);
}

/** Undefined for a method that isn't recorded. */
export function describerOf(method: string): Describe<never> | undefined {
  return UNRECORDED.has(method) ? undefined : (commands[method as keyof typeof commands] ?? plain(method));
}

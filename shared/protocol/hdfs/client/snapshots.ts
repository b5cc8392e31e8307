import {
  bool,
  bytes,
  type Decoded,
  int32,
  message,
  optional,
  repeated,
  required,
  string,
  uint32,
  uint64,
} from '../../schema.ts';
import { FileStatus } from '../types.ts';
import { call } from './call.ts';

/** `status.path` is the folder's name, and `parentPath` is empty for the root. */
export const SnapshottableStatus = message('hadoop.hdfs.SnapshottableDirectoryStatusProto', {
  status: required(1, FileStatus),
  snapshotQuota: required(2, uint32),
  snapshotCount: required(3, uint32),
  parentPath: required(4, bytes),
});
export type SnapshottableStatus = Decoded<typeof SnapshottableStatus>;

/** `status.path` is the snapshot's name, and `parentPath` is the snapshottable folder. */
export const SnapshotStatus = message('hadoop.hdfs.SnapshotStatusProto', {
  status: required(1, FileStatus),
  snapshotId: required(2, uint32),
  parentPath: required(3, bytes),
  isDeleted: required(4, bool),
});
export type SnapshotStatus = Decoded<typeof SnapshotStatus>;

const SnapshottableListing = message('hadoop.hdfs.SnapshottableDirectoryListingProto', {
  entries: repeated(1, SnapshottableStatus),
});

const SnapshotListing = message('hadoop.hdfs.SnapshotListingProto', { entries: repeated(1, SnapshotStatus) });

/** Paths are relative to the folder that was compared. */
export const DiffEntry = message('hadoop.hdfs.SnapshotDiffReportEntryProto', {
  path: required(1, bytes),
  /** `+`, `-`, `M` or `R`. */
  label: required(2, string),
  targetPath: optional(3, bytes),
});
export type DiffEntry = Decoded<typeof DiffEntry>;

export const DiffReport = message('hadoop.hdfs.SnapshotDiffReportProto', {
  snapshotRoot: required(1, string),
  fromSnapshot: required(2, string),
  toSnapshot: required(3, string),
  entries: repeated(4, DiffEntry),
});
export type DiffReport = Decoded<typeof DiffReport>;

/** `isReference` marks a folder among the modified entries, and a rename among the others. */
export const DiffListingEntry = message('hadoop.hdfs.SnapshotDiffReportListingEntryProto', {
  path: required(1, bytes),
  directoryId: required(2, uint64),
  isReference: required(3, bool),
  targetPath: optional(4, bytes),
  fileId: optional(5, uint64),
});
export type DiffListingEntry = Decoded<typeof DiffListingEntry>;

/** An empty path with the index -1 stands for both the start and the end. */
const DiffCursor = message('hadoop.hdfs.SnapshotDiffReportCursorProto', {
  startPath: required(1, bytes),
  index: { ...required(2, int32), defaultValue: -1 },
});

/** Always tells the changes from the earlier state to the later one. */
const DiffListing = message('hadoop.hdfs.SnapshotDiffReportListingProto', {
  modified: repeated(1, DiffListingEntry),
  created: repeated(2, DiffListingEntry),
  deleted: repeated(3, DiffListingEntry),
  isFromEarlier: required(4, bool),
  cursor: optional(5, DiffCursor),
});

const snapshotRoot = required(1, string);
/** An empty name stands for the present. */
const comparison = { snapshotRoot, fromSnapshot: required(2, string), toSnapshot: required(3, string) };

export const snapshotMethods = {
  allowSnapshot: call('AllowSnapshot', { snapshotRoot }, {}),
  disallowSnapshot: call('DisallowSnapshot', { snapshotRoot }, {}),
  createSnapshot: call(
    'CreateSnapshot',
    { snapshotRoot, snapshotName: optional(2, string) },
    { snapshotPath: required(1, string) },
  ),
  deleteSnapshot: call('DeleteSnapshot', { snapshotRoot, snapshotName: required(2, string) }, {}),
  renameSnapshot: call(
    'RenameSnapshot',
    { snapshotRoot, oldName: required(2, string), newName: required(3, string) },
    {},
  ),
  getSnapshottableDirListing: call(
    'GetSnapshottableDirListing',
    {},
    { listing: optional(1, SnapshottableListing) },
  ),
  getSnapshotListing: call('GetSnapshotListing', { snapshotRoot }, { listing: optional(1, SnapshotListing) }),
};

export const snapshotDiffMethods = {
  getSnapshotDiffReport: call('GetSnapshotDiffReport', comparison, { report: required(1, DiffReport) }),
  getSnapshotDiffReportListing: call(
    'GetSnapshotDiffReportListing',
    { ...comparison, cursor: optional(4, DiffCursor) },
    { report: required(1, DiffListing) },
  ),
};

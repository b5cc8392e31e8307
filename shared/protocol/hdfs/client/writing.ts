import {
  bool,
  defaulted,
  enumeration,
  optional,
  repeated,
  required,
  sint64,
  string,
  uint32,
  uint64,
} from '../../schema.ts';
import { DatanodeId, DatanodeInfo, ExtendedBlock, FileStatus, LocatedBlock, Permission } from '../types.ts';
import { call } from './call.ts';

/** The bits of `createFlag`. */
export const CreateFlag = { create: 1, overwrite: 2, append: 4, lazyPersist: 16, newBlock: 32 } as const;

export const AddBlockFlag = enumeration('hadoop.hdfs.AddBlockFlagProto', {
  NO_LOCAL_WRITE: 1,
  IGNORE_CLIENT_LOCALITY: 2,
});

const src = required(1, string);
const block = required(1, LocatedBlock);

// An open file may be renamed, so calls name it by `fileId`. The path counts only where that is 0.
export const writingMethods = {
  create: call(
    'Create',
    {
      src,
      masked: required(2, Permission),
      clientName: required(3, string),
      createFlag: required(4, uint32),
      createParent: required(5, bool),
      replication: required(6, uint32),
      blockSize: required(7, uint64),
      /** The mode before the umask, which a default ACL overrides. */
      unmasked: optional(9, Permission),
    },
    { status: optional(1, FileStatus) },
  ),
  addBlock: call(
    'AddBlock',
    {
      src,
      clientName: required(2, string),
      previous: optional(3, ExtendedBlock),
      excludeNodes: repeated(4, DatanodeInfo),
      fileId: defaulted(5, uint64, 0),
      /** Each is `host:port`. */
      favoredNodes: repeated(6, string),
      flags: repeated(7, AddBlockFlag),
    },
    { block },
  ),
  abandonBlock: call(
    'AbandonBlock',
    {
      block: required(1, ExtendedBlock),
      src: required(2, string),
      clientName: required(3, string),
      fileId: defaulted(4, uint64, 0),
    },
    {},
  ),
  complete: call(
    'Complete',
    {
      src,
      clientName: required(2, string),
      last: optional(3, ExtendedBlock),
      fileId: defaulted(4, uint64, 0),
    },
    { result: required(1, bool) },
  ),
  fsync: call(
    'Fsync',
    {
      src,
      clientName: required(2, string),
      lastBlockLength: defaulted(3, sint64, -1),
      fileId: defaulted(4, uint64, 0),
    },
    {},
  ),
  renewLease: call('RenewLease', { clientName: required(1, string) }, {}),
};

export const pipelineMethods = {
  /** Answers with the existing nodes and the new ones together. */
  getAdditionalDatanode: call(
    'GetAdditionalDatanode',
    {
      src,
      block: required(2, ExtendedBlock),
      existings: repeated(3, DatanodeInfo),
      excludes: repeated(4, DatanodeInfo),
      numAdditionalNodes: required(5, uint32),
      clientName: required(6, string),
      existingStorageIds: repeated(7, string),
      fileId: defaulted(8, uint64, 0),
    },
    { block },
  ),
  /** Only issues a generation stamp and a token: `updatePipeline` installs the stamp. */
  updateBlockForPipeline: call(
    'UpdateBlockForPipeline',
    { block: required(1, ExtendedBlock), clientName: required(2, string) },
    { block },
  ),
  updatePipeline: call(
    'UpdatePipeline',
    {
      clientName: required(1, string),
      oldBlock: required(2, ExtendedBlock),
      newBlock: required(3, ExtendedBlock),
      newNodes: repeated(4, DatanodeId),
      storageIds: repeated(5, string),
    },
    {},
  ),
};

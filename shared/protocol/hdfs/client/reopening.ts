import { bool, optional, repeated, required, string, uint32, uint64 } from '../../schema.ts';
import { FileStatus, LocatedBlock } from '../types.ts';
import { call } from './call.ts';

const src = required(1, string);
const clientName = required(2, string);
/** Whether the file is closed now. If not, `isFileClosed` tells when it is. */
const result = required(1, bool);

/** Changes to the content of a file that another writer has left behind, closed or not. */
export const reopeningMethods = {
  /** `flag` has the bits of `CreateFlag`. There is no `block` when the last one is full. */
  append: call(
    'Append',
    { src, clientName, flag: optional(3, uint32) },
    { block: optional(1, LocatedBlock), status: optional(2, FileStatus) },
  ),
  truncate: call(
    'Truncate',
    { src, newLength: required(2, uint64), clientName: required(3, string) },
    { result },
  ),
  concat: call('Concat', { target: required(1, string), sources: repeated(2, string) }, {}),
  recoverLease: call('RecoverLease', { src, clientName }, { result }),
};

import { bool, bytes, defaulted, optional, repeated, required, string, uint64 } from '../../schema.ts';
import { DirectoryListing, FileStatus, LocatedBlock, LocatedBlocks } from '../types.ts';
import { call } from './call.ts';

const src = required(1, string);
/** Absent when the path is missing, which is not an error. */
const status = optional(1, FileStatus);

export const readingMethods = {
  getFileInfo: call('GetFileInfo', { src }, { status }),
  getFileLinkInfo: call('GetFileLinkInfo', { src }, { status }),
  getLocatedFileInfo: call(
    'GetLocatedFileInfo',
    { src: optional(1, string), needBlockToken: defaulted(2, bool, false) },
    { status },
  ),
  getListing: call(
    'GetListing',
    { src, startAfter: required(2, bytes), needLocation: required(3, bool) },
    { dirList: optional(1, DirectoryListing) },
  ),
  getBlockLocations: call(
    'GetBlockLocations',
    { src, offset: required(2, uint64), length: required(3, uint64) },
    { locations: optional(1, LocatedBlocks) },
  ),
  isFileClosed: call('IsFileClosed', { src }, { result: required(1, bool) }),
  getPreferredBlockSize: call('GetPreferredBlockSize', { src }, { blockSize: required(1, uint64) }),
  reportBadBlocks: call('ReportBadBlocks', { blocks: repeated(1, LocatedBlock) }, {}),
};

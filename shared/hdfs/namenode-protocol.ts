// ClientProtocol, with the parts that a client sends and that only Apache's NameNode acts on.
import { call } from '../protocol/hdfs/client/call.ts';
import { ClientProtocol } from '../protocol/hdfs/client-protocol.ts';
import { DatanodeInfo, ExtendedBlock, LocatedBlock } from '../protocol/hdfs/types.ts';
import { protocol } from '../protocol/protocol.ts';
import { defaulted, message, optional, repeated, required, string, uint64 } from '../protocol/schema.ts';

const ContentSummary = message('hadoop.hdfs.ContentSummaryProto', {
  length: required(1, uint64),
  fileCount: required(2, uint64),
  directoryCount: required(3, uint64),
  quota: required(4, uint64),
  spaceConsumed: required(5, uint64),
  spaceQuota: required(6, uint64),
  erasureCodingPolicy: optional(12, string),
});

export const NameNodeProtocol = protocol(ClientProtocol.name, {
  ...ClientProtocol.methods,
  getContentSummary: call(
    'GetContentSummary',
    { path: required(1, string) },
    { summary: required(1, ContentSummary) },
  ),
  addBlock: call(
    'AddBlock',
    {
      src: required(1, string),
      clientName: required(2, string),
      previous: optional(3, ExtendedBlock),
      excludeNodes: repeated(4, DatanodeInfo),
      fileId: defaulted(5, uint64, 0),
      favoredNodes: repeated(6, string),
    },
    { block: required(1, LocatedBlock) },
  ),
});
export type NameNodeProtocol = typeof NameNodeProtocol;

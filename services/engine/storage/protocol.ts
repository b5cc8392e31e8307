// How executors read and copy each other's persisted partitions.
import { method, protocol } from '../../../shared/protocol/protocol.ts';
import {
  bool,
  bytes,
  int32,
  int64,
  message,
  optional,
  required,
  string,
} from '../../../shared/protocol/schema.ts';

export const BlockIdMessage = message('minidoop.engine.BlockId', {
  datasetId: required(1, int64),
  partition: required(2, int32),
});

export const BlockProtocol = protocol('minidoop.engine.BlockProtocol', {
  /** There is no piece past the last. */
  read: method(
    message('minidoop.engine.ReadBlockRequest', {
      block: required(1, BlockIdMessage),
      index: required(2, int32),
    }),
    message('minidoop.engine.ReadBlockResponse', { piece: optional(1, bytes) }),
  ),
  discard: method(BlockIdMessage, message('minidoop.engine.DiscardBlockResponse', {})),
  /** Has the callee read the block from the caller, and store it. */
  copy: method(
    message('minidoop.engine.CopyBlockRequest', {
      block: required(1, BlockIdMessage),
      memory: required(2, bool),
      disk: required(3, bool),
      executorId: required(4, string),
      host: required(5, string),
      port: required(6, int32),
    }),
    message('minidoop.engine.CopyBlockResponse', { isStored: required(1, bool) }),
  ),
});

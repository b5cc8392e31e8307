import {
  IllegalArgumentException,
  UnsupportedOperationException,
} from '../../../shared/protocol/exceptions.ts';
import type { DatanodeId } from '../../../shared/protocol/hdfs/types.ts';
import type { Method, Operation, Operations } from '../operation.ts';
import { invalidParameter } from '../parameters.ts';
import { aclOperations, xattrOperations } from './access.ts';
import { changingOperations } from './changing.ts';
import { contentOperations } from './content.ts';
import { readingOperations } from './reading.ts';
import { redirectOperations } from './redirects.ts';
import { snapshotOperations } from './snapshots.ts';
import { quotaOperations, storagePolicyOperations } from './storage.ts';

/** Throws if there is no such operation. */
export type FindOperation = (method: Method, op: string) => Operation;

/** Hadoop knows these too. `NULL` stands for a request without `op`. */
const UNSUPPORTED: Readonly<Record<Method, readonly string[]>> = {
  GET: ['NULL', 'GETECCODECS', 'GETECPOLICIES', 'GETLINKTARGET'],
  PUT: [
    'NULL',
    'CANCELDELEGATIONTOKEN',
    'CREATESYMLINK',
    'DISABLEECPOLICY',
    'ENABLEECPOLICY',
    'RENEWDELEGATIONTOKEN',
    'SATISFYSTORAGEPOLICY',
    'SETECPOLICY',
  ],
  POST: ['NULL', 'UNSETECPOLICY'],
  DELETE: ['NULL'],
};

export function nameNodeOperations(readyDataNodes: () => readonly DatanodeId[]): FindOperation {
  const operations: Operations = {
    ...aclOperations,
    ...changingOperations,
    ...quotaOperations,
    ...readingOperations,
    ...redirectOperations(readyDataNodes),
    ...snapshotOperations,
    ...storagePolicyOperations,
    ...xattrOperations,
  };
  return (method, op) => {
    const operation = operations[`${method} ${op}`];
    if (operation) return operation;
    if (UNSUPPORTED[method].includes(op)) throw UnsupportedOperationException(`op=${op} is not supported`);
    throw invalidParameter('op', `${op} is not a valid ${method} operation.`);
  };
}

export const dataNodeOperations: FindOperation = (method, op) => {
  const operation = contentOperations[`${method} ${op}`];
  if (!operation) throw IllegalArgumentException(`Invalid operation ${op}`);
  return operation;
};

import { ClientProtocol } from '../../../shared/protocol/hdfs/client-protocol.ts';
import type { MethodName } from '../../../shared/protocol/protocol.ts';
import type { Call, Service } from '../../../shared/rpc/service.ts';
import type { NameNode } from '../namenode.ts';
import { aclOperations } from './acls.ts';
import { adminOperations } from './admin.ts';
import { Attempts } from './attempts.ts';
import { attributeOperations } from './attributes.ts';
import { contextOf, type Operations } from './operation.ts';
import { pipelineOperations } from './pipeline.ts';
import { quotaOperations } from './quotas.ts';
import { readingOperations } from './reading.ts';
import { reopeningOperations } from './reopening.ts';
import { serverOperations } from './server.ts';
import { snapshotDiffOperations } from './snapshot-diffs.ts';
import { snapshotOperations } from './snapshots.ts';
import { storagePolicyOperations } from './storage-policies.ts';
import { treeOperations } from './tree.ts';
import { writingOperations } from './writing.ts';
import { xattrOperations } from './xattrs.ts';

/** A method that is missing here fails by name. */
const operations: Partial<Operations<ClientProtocol['methods']>> = {
  ...aclOperations,
  ...adminOperations,
  ...attributeOperations,
  ...pipelineOperations,
  ...quotaOperations,
  ...readingOperations,
  ...reopeningOperations,
  ...serverOperations,
  ...snapshotDiffOperations,
  ...snapshotOperations,
  ...storagePolicyOperations,
  ...treeOperations,
  ...writingOperations,
  ...xattrOperations,
};

export function clientService(nameNode: NameNode): Service {
  const attempts = new Attempts();
  const handlers = Object.entries(operations).map(([name, operation]) => {
    const method = ClientProtocol.methods[name as MethodName<ClientProtocol>];
    const handle = (request: never, call: Call): unknown => {
      attempts.admit(call);
      return operation(contextOf(nameNode, method, call), request);
    };
    return [name, handle];
  });
  return { protocol: ClientProtocol, handlers: Object.fromEntries(handlers) };
}

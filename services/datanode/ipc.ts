import type { Listener } from '../../shared/host/host.ts';
import { ClientDatanodeProtocol } from '../../shared/protocol/hdfs/transfer.ts';
import { serveRpc } from '../../shared/rpc/server.ts';
import { service } from '../../shared/rpc/service.ts';
import { invariant } from '../../shared/util/errors.ts';
import type { DataNode } from './context.ts';

/** Where a reader of an open file asks how long its last block is. */
export function serveIpc({ host, settings, store, tokens }: DataNode): Promise<Listener> {
  const clientService = service(ClientDatanodeProtocol, {
    getReplicaVisibleLength({ block }, { caller }) {
      invariant(caller.tokenIdentifier, 'a caller was admitted without a token');
      tokens.checkProven(caller.tokenIdentifier, block.blockId, 'READ');
      return { length: store.find(block).visibleLength };
    },
  });
  return serveRpc(host, {
    port: settings.ipcPort,
    services: [clientService],
    auth: { tokens: tokens.verifier() },
  });
}

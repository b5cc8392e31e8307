import type { Host } from '../../../shared/host/host.ts';
import type { Protocol } from '../../../shared/protocol/protocol.ts';
import type { Token } from '../../../shared/protocol/security.ts';
import { RpcClient } from '../../../shared/rpc/client.ts';
import type { Peer } from '../plan.ts';

export type PeerAccess = Readonly<{ token: Token; timeoutMs: number }>;

/** One client for each other executor, made when it is first needed. */
export class Peers<P extends Protocol> {
  readonly #clients = new Map<string, RpcClient<P>>();

  constructor(
    private readonly host: Host,
    private readonly protocol: P,
    private readonly access: PeerAccess,
  ) {}

  at({ executorId, address }: Peer): RpcClient<P> {
    return this.#clients.getOrInsertComputed(
      executorId,
      () => new RpcClient(this.host, this.protocol, { address, ...this.access }),
    );
  }
}

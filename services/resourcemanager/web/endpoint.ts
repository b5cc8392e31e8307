import type { ApplicationClientProtocol } from '../../../shared/protocol/yarn/application-client.ts';
import type { RpcClient } from '../../../shared/rpc/client.ts';
import type { ResourceManager } from '../resource-manager.ts';

export const PATH_PREFIX = '/ws/v1/cluster';

export type Exchange = Readonly<{
  /** For reading only. */
  manager: ResourceManager;
  /** Every change goes through the client protocol, as the request's user, so that it meets the same checks. */
  rpc: RpcClient<typeof ApplicationClientProtocol>;
  user: string;
  /** The part of the path that the endpoint writes as `:name`. */
  part(name: string): string;
  query: URLSearchParams;
  body: string;
}>;

/** Keyed like `GET /apps/:app`. Each returns the JSON of its answer, or `Accepted`. */
export type Endpoints = Readonly<
  Record<`${'GET' | 'PUT' | 'POST'} ${string}`, (exchange: Exchange) => unknown>
>;

/** Status 202. `path`, below the prefix, is where to follow what becomes of the request. */
export class Accepted {
  constructor(readonly path: string) {}
}

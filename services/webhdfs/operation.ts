import type { HdfsClient } from '../../shared/hdfs/client.ts';
import type { Random } from '../../shared/host/host.ts';
import type { ClientProtocol } from '../../shared/protocol/hdfs/client-protocol.ts';
import type { RpcClient } from '../../shared/rpc/client.ts';
import type { Parameters } from './parameters.ts';

export const PATH_PREFIX = '/webhdfs/v1';

/** One request. Both clients act as its user. */
export type Call = Readonly<{
  path: string;
  parameters: Parameters;
  body: AsyncIterable<Buffer>;
  fs: HdfsClient;
  /** For what WebHDFS passes on as it is, where `fs` would tidy the path or leave out fields. */
  nameNode: RpcClient<ClientProtocol>;
  random: Random;
}>;

/** Any answer but JSON with the status 200. */
export class Reply {
  constructor(
    readonly status: number,
    readonly headers: Readonly<Record<string, string | number>> = {},
    readonly content?: AsyncIterable<Buffer | string>,
  ) {}
}

/** Gives a `Reply`, or JSON, or nothing for an empty answer. */
export type Operation = (call: Call) => unknown;

export const METHODS = ['GET', 'PUT', 'POST', 'DELETE'] as const;
export type Method = (typeof METHODS)[number];

/** Each key is a method and a value of `op`, as in `PUT MKDIRS`. */
export type Operations = Readonly<Record<`${Method} ${string}`, Operation>>;

export function encodePath(path: string): string {
  return path.split('/').map(encodeURIComponent).join('/');
}

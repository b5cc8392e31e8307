import type { Protocol } from '../../../../shared/protocol/protocol.ts';
import type { AdministrationProtocol } from '../../../../shared/protocol/yarn/administration.ts';
import type { NodeId } from '../../../../shared/protocol/yarn/records.ts';
import type { RpcClient } from '../../../../shared/rpc/client.ts';
import { UsageError } from '../../dfs/errors.ts';
import type { YarnContext } from '../tool.ts';

export type AdminContext = YarnContext &
  Readonly<{
    admin(): Promise<RpcClient<typeof AdministrationProtocol>>;
    /** To the same port. The caller closes it. */
    connect<P extends Protocol>(protocol: P): Promise<RpcClient<P>>;
  }>;

export type AdminCommand = Readonly<{
  /** What follows the command's name. */
  usage: string;
  help: string;
  /** Throws a `UsageError` for arguments that make no sense. */
  run(context: AdminContext, args: string[]): Promise<void>;
}>;

/** Call it when all known arguments have been taken. */
export function refuseRest([first]: readonly string[]): void {
  if (first === undefined) return;
  throw new UsageError(
    first.startsWith('-') ? `Unrecognized option: ${first}` : `Unexpected argument: ${first}`,
  );
}

/** A `UsageError` that Hadoop prints without the command's name before it. */
export class MisuseError extends UsageError {}

/** `host:port`, or a host or a daemon's name alone, which gets port 0. */
export function parseNode(text: string): NodeId {
  const [, host, port = '0'] = /^([^:]+)(?::(\d{1,5}))?$/.exec(text) ?? [];
  if (host === undefined) throw new UsageError(`Invalid NodeId [${text}]. Expected host:port`);
  return { host, port: Number(port) };
}

import type { Answer, MethodName, Protocol, Request } from '../protocol/protocol.ts';

/** The other end of one connection. Every call on that connection sees the same object. */
export interface Caller {
  /** The user that the calls act as. */
  readonly user: string;
  /** The user who connected, where that one acts on behalf of `user`. */
  readonly realUser: string | undefined;
  /** The identifier of the token that the caller proved to hold, if it used one. */
  readonly tokenIdentifier: Buffer | undefined;
  readonly ip: string;
  /** Resolves when the connection is gone. */
  readonly disconnected: Promise<void>;
  /** Breaks the connection. Replies that are still to come are lost. */
  hangUp(): void;
}

export interface Call {
  readonly caller: Caller;
  /** With `callId`, the same for each retry of a call. */
  readonly clientId: Buffer;
  readonly callId: number;
  readonly retryCount: number;
}

/** A handler fails a call by throwing a `HadoopError`. Anything else that it throws is logged as a bug. */
export type Handlers<P extends Protocol> = {
  readonly [K in MethodName<P>]: (request: Request<P, K>, call: Call) => Answer<P, K> | Promise<Answer<P, K>>;
};

export interface Service {
  readonly protocol: Protocol;
  readonly handlers: Readonly<Record<string, (request: never, call: Call) => unknown>>;
}

export function service<P extends Protocol>(protocol: P, handlers: Handlers<P>): Service {
  return { protocol, handlers };
}

import type { Writer } from 'protobufjs/minimal.js';
import type { Address, Host } from '../host/host.ts';
import { sleep } from '../host/time.ts';
import { RetriableException } from '../protocol/exceptions.ts';
import type { Argument, MethodName, Protocol, Response } from '../protocol/protocol.ts';
import { MethodHeader } from '../protocol/rpc.ts';
import type { Token } from '../protocol/security.ts';
import { asError, invariant } from '../util/errors.ts';
import { ClientSession, RpcConnectionError, type SessionOptions } from './client-session.ts';
import { SERVER_TOO_BUSY } from './responses.ts';

export { RpcConnectionError };

export type RpcClientOptions = Readonly<{
  address: Address;
  /** For simple authentication. */
  user?: string;
  realUser?: string;
  token?: Token;
  /** How long the server may stay silent while calls wait. */
  timeoutMs?: number;
  /** How long an unused connection stays open. The default is for ever. */
  idleMs?: number;
  /** How long to repeat a call that got no answer. It keeps its id, so that the server can tell a repeat. */
  retryForMs?: number;
  /** Picks out the refusals of a server that is still starting. They are repeated for as long. */
  isStarting?: (error: unknown) => boolean;
}>;

const DEFAULT_TIMEOUT_MS = 120_000;
const FIRST_RETRY_DELAY_MS = 20;
const MAX_RETRY_DELAY_MS = 500;
const CLIENT_ID_BYTES = 16;
const MAX_CALL_ID = 0x7fffffff;

/** Calls one protocol on one server. It connects on first use, and again after losing the connection. */
export class RpcClient<P extends Protocol> {
  readonly #sessionOptions: SessionOptions;
  readonly #retryForMs: number;
  readonly #isStarting: RpcClientOptions['isStarting'];
  #session: ClientSession | undefined;
  #connecting: Promise<ClientSession> | undefined;
  #nextCallId = 0;
  #closed = false;

  constructor(
    private readonly host: Host,
    private readonly protocol: P,
    { timeoutMs = DEFAULT_TIMEOUT_MS, retryForMs = 0, isStarting, ...options }: RpcClientOptions,
  ) {
    const clientId = host.random.bytes(CLIENT_ID_BYTES);
    this.#sessionOptions = { ...options, timeoutMs, protocol: protocol.name, clientId };
    this.#retryForMs = retryForMs;
    this.#isStarting = isStarting;
  }

  /** Rejects with a `HadoopError` if the server refuses, and with an `RpcConnectionError` if it does not answer. */
  async call<K extends MethodName<P>>(name: K, argument: Argument<P, K>): Promise<Response<P, K>> {
    const method = this.protocol.methods[name];
    invariant(method, 'called a method that the protocol lacks');
    const writeBody = (writer: Writer): void => {
      MethodHeader.write(writer, { method: name, protocol: this.protocol.name, protocolVersion: 1 });
      method.request.write(writer, argument as never);
    };
    const callId = this.#nextCallId++ & MAX_CALL_ID;

    let firstFailedAtMs: number | undefined;
    for (let retryCount = 0; ; retryCount++) {
      try {
        const session = this.#session?.isOpen ? this.#session : await this.#connect();
        return method.response.read(await session.exchange(callId, retryCount, writeBody)) as Response<P, K>;
      } catch (error) {
        const nowMs = this.host.clock.monotonicMs();
        firstFailedAtMs ??= nowMs;
        if (this.#closed || nowMs - firstFailedAtMs >= this.#patienceMs(error)) throw error;
        await sleep(this.host.clock, Math.min(FIRST_RETRY_DELAY_MS * 2 ** retryCount, MAX_RETRY_DELAY_MS));
      }
    }
  }

  /** Fails the calls that still wait, and all later ones. */
  close(): void {
    this.#closed = true;
    this.#session?.close(this.#closedError());
  }

  /** For how long a call that fails like this is repeated. */
  #patienceMs(error: unknown): number {
    if (error instanceof RpcConnectionError || this.#isStarting?.(error)) return this.#retryForMs;
    const isBackOff = RetriableException.is(error) && asError(error).message.startsWith(SERVER_TOO_BUSY);
    return isBackOff ? this.#sessionOptions.timeoutMs : 0;
  }

  #connect(): Promise<ClientSession> {
    if (this.#closed) return Promise.reject(this.#closedError());
    this.#connecting ??= ClientSession.open(this.host, this.#sessionOptions)
      .then((session) => {
        this.#session = session;
        if (this.#closed) this.close();
        return session;
      })
      .finally(() => {
        this.#connecting = undefined;
      });
    return this.#connecting;
  }

  #closedError(): Error {
    return new RpcConnectionError(this.#sessionOptions.address, 'the client was closed');
  }
}

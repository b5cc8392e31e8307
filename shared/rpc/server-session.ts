import type { Reader } from 'protobufjs/minimal.js';
import type { Connection, Host, Receiver, Timer } from '../host/host.ts';
import { HadoopError, RetriableException } from '../protocol/exceptions.ts';
import { ConnectionContext, type ErrorDetail, RequestHeader, Sasl } from '../protocol/rpc.ts';
import { newReader } from '../protocol/schema.ts';
import { asError } from '../util/errors.ts';
import { Authenticator, type AuthPolicy } from './authenticator.ts';
import type { Dispatcher } from './dispatcher.ts';
import type { FairCallQueue } from './fair-call-queue.ts';
import { CallId, FrameQueue, MAX_FRAME_BYTES, PREAMBLE_BYTES, RPC_MAGIC, RPC_VERSION } from './framing.ts';
import { failureFrame, RpcServerException, SERVER_TOO_BUSY, successFrame } from './responses.ts';
import type { Call, Caller } from './service.ts';

// A stranger gets little memory and little time.
const MAX_HANDSHAKE_FRAME_BYTES = 64 * 1024;
const HANDSHAKE_TIMEOUT_MS = 30_000;

const MAX_CALLS_IN_PROGRESS = 4096;

const HTTP_REFUSAL = Buffer.from(
  'HTTP/1.1 404 Not Found\r\nContent-Type: text/plain\r\n\r\nThis is a Hadoop RPC port. It does not speak HTTP.\r\n',
);

/** The server's side of one connection: preamble, SASL if any, context, then calls. */
export class ServerSession implements Receiver {
  readonly #input = new FrameQueue();
  readonly #gone = Promise.withResolvers<void>();
  readonly #authenticator: Authenticator;
  readonly #handshakeDeadline: Timer;
  #stage: 'preamble' | 'handshake' | 'identifying' | 'closed' | Caller = 'preamble';
  #callsInProgress = 0;
  #peerLags = false;

  constructor(
    private readonly host: Host,
    private readonly connection: Connection,
    private readonly dispatcher: Dispatcher,
    policy: AuthPolicy,
    private readonly queue: FairCallQueue | undefined,
  ) {
    this.#authenticator = new Authenticator(policy, connection, host.random);
    this.#handshakeDeadline = host.clock.after(HANDSHAKE_TIMEOUT_MS, () => connection.destroy());
  }

  data(chunk: Buffer): void {
    this.#input.push(chunk);
    this.#consumeInput();
  }

  closed(): void {
    this.#stage = 'closed';
    this.#handshakeDeadline.cancel();
    this.#gone.resolve();
  }

  #consumeInput(): void {
    try {
      if (this.#stage === 'preamble') this.#readPreamble();
      while (this.#wantsFrames()) {
        const bytes = this.#input.nextFrame(
          this.#stage === 'handshake' ? MAX_HANDSHAKE_FRAME_BYTES : MAX_FRAME_BYTES,
        );
        if (!bytes) break;
        this.#handleFrame(newReader(bytes));
      }
    } catch (error) {
      this.#refuse(error);
    }
    if (this.#stage === 'preamble' || this.#wantsFrames()) this.connection.resume();
    else this.connection.pause();
  }

  #wantsFrames(): boolean {
    if (typeof this.#stage === 'string') return this.#stage === 'handshake';
    return !this.#peerLags && this.#callsInProgress < MAX_CALLS_IN_PROGRESS;
  }

  #readPreamble(): void {
    if (this.#input.length < PREAMBLE_BYTES) return;
    const bytes = this.#input.take(PREAMBLE_BYTES);
    const magic = bytes.toString('latin1', 0, RPC_MAGIC.length);
    if (magic === RPC_MAGIC && bytes[RPC_MAGIC.length] === RPC_VERSION) {
      this.#stage = 'handshake';
    } else if (magic === 'GET ') {
      this.#closeWith(HTTP_REFUSAL);
    } else {
      const error = RpcServerException(`This port speaks only version ${RPC_VERSION} of Hadoop RPC`);
      this.#closeWith(failureFrame({ callId: CallId.invalid }, error, 'FATAL_VERSION_MISMATCH'));
    }
  }

  #handleFrame(body: Reader): void {
    const header = RequestHeader.read(body);
    if (header.callId === CallId.ping) return;
    if (typeof this.#stage === 'object') this.#handleCall(header, body, this.#stage);
    else if (header.callId === CallId.sasl) this.#handleSasl(body);
    else if (header.callId === CallId.connectionContext) this.#handleContext(body);
    else throw new Error('Connection context not established');
  }

  #handleSasl(body: Reader): void {
    const reply = this.#authenticator.saslStep(Sasl.read(body));
    if (reply) this.#send(successFrame({ callId: CallId.sasl }, Sasl, reply));
  }

  #handleContext(body: Reader): void {
    const context = ConnectionContext.read(body);
    this.#stage = 'identifying';
    this.#authenticator.identify(context).then(
      (identity) => {
        if (this.#stage === 'closed') return;
        this.#stage = {
          ...identity,
          ip: this.connection.remoteIp,
          disconnected: this.#gone.promise,
          hangUp: () => this.connection.destroy(),
        };
        this.#handshakeDeadline.cancel();
        this.#consumeInput();
      },
      (error) => this.#refuse(error),
    );
  }

  #handleCall({ kind, callId, clientId, retryCount }: RequestHeader, body: Reader, caller: Caller): void {
    if (callId < 0) throw new Error(`Unexpected call id ${callId}`);
    if (kind !== 'RPC_PROTOCOL_BUFFER') throw new Error(`Unsupported rpc kind ${kind}`);
    const call = { caller, clientId, callId, retryCount };
    if (!this.queue || this.queue.mayRunAtOnce(caller.user)) this.#answer(body, call);
    else if (this.queue.offer(caller.user, () => this.#answerQueued(body, call))) this.#callsInProgress++;
    else this.#send(failureFrame(call, RetriableException(SERVER_TOO_BUSY), 'ERROR_RPC_SERVER'));
  }

  #answerQueued(body: Reader, call: Call): void {
    if (this.#stage === 'closed') return;
    try {
      this.#answer(body, call);
    } catch (error) {
      this.#refuse(error);
    }
    this.#endCall();
  }

  #answer(body: Reader, call: Call): void {
    const response = this.dispatcher.dispatch(body, call);
    if (response instanceof Promise) this.#sendWhenReady(response);
    else this.#send(response);
  }

  #sendWhenReady(response: Promise<Buffer>): void {
    this.#callsInProgress++;
    response.then((bytes) => {
      this.#send(bytes);
      this.#endCall();
    });
  }

  #endCall(): void {
    if (this.#callsInProgress-- === MAX_CALLS_IN_PROGRESS) this.#consumeInput();
  }

  #send(bytes: Buffer): void {
    if (this.connection.write(bytes) || this.#peerLags) return;
    // A client that asks without reading the answers would otherwise fill our memory with them.
    this.#peerLags = true;
    this.connection.drained().then(() => {
      this.#peerLags = false;
      this.#consumeInput();
    });
  }

  /** Authentication fails with a HadoopError. Any other error means bytes that made no sense. */
  #refuse(thrown: unknown): void {
    const unauthorized = thrown instanceof HadoopError;
    const error = unauthorized ? thrown : RpcServerException(asError(thrown).message);
    const detail: ErrorDetail = unauthorized ? 'FATAL_UNAUTHORIZED' : 'FATAL_DESERIALIZING_REQUEST';
    this.host.log.warn({ peer: this.connection.remoteIp, reason: error.message }, 'connection refused');
    this.#closeWith(failureFrame({ callId: CallId.invalid }, error, detail));
  }

  #closeWith(lastWords: Buffer): void {
    this.#stage = 'closed';
    this.connection.write(lastWords);
    this.connection.end();
  }
}

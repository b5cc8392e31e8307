import type { Reader, Writer } from 'protobufjs/minimal.js';
import { dial, formatAddress } from '../host/address.ts';
import type { Address, Connection, Host } from '../host/host.ts';
import { IdleTimer } from '../host/time.ts';
import { AccessControlException, HadoopError, IOException } from '../protocol/exceptions.ts';
import { ConnectionContext, RequestHeader, ResponseHeader, Sasl } from '../protocol/rpc.ts';
import { type Encodable, newReader } from '../protocol/schema.ts';
import type { Token } from '../protocol/security.ts';
import { secretsMatch } from '../util/digest.ts';
import { asError } from '../util/errors.ts';
import { answerChallenge, newNonce, TOKEN_AUTH } from './digest-md5.ts';
import { AuthProtocol, CallId, FrameQueue, frame, MAX_FRAME_BYTES, preamble } from './framing.ts';

/** The server could not be reached, or stopped answering. The call may or may not have been carried out. */
export class RpcConnectionError extends Error {
  override readonly name = 'RpcConnectionError';

  constructor(address: Address, cause: unknown) {
    super(`No answer from ${formatAddress(address)}: ${asError(cause).message}`, { cause });
  }
}

export type SessionOptions = Readonly<{
  address: Address;
  protocol: string;
  clientId: Buffer;
  timeoutMs: number;
  idleMs?: number;
  user?: string;
  realUser?: string;
  token?: Token;
}>;

/** The client's side of one connection. Once it has failed it stays failed. */
export class ClientSession {
  readonly #input = new FrameQueue();
  readonly #awaited = new Map<number, PromiseWithResolvers<Reader>>();
  #silence: IdleTimer | undefined;
  #disuse: IdleTimer | undefined;
  #failure: Error | undefined;

  static async open(host: Host, options: SessionOptions): Promise<ClientSession> {
    const connection = await dial(host, options.address, options.timeoutMs).catch((error) => {
      throw new RpcConnectionError(options.address, error);
    });
    const session = new ClientSession(host, connection, options);
    try {
      await session.#introduce();
      return session;
    } catch (error) {
      session.close(asError(error));
      throw error;
    }
  }

  private constructor(
    private readonly host: Host,
    private readonly connection: Connection,
    private readonly options: SessionOptions,
  ) {
    connection.receive({
      data: (chunk) => this.#arrived(chunk),
      closed: (error) => this.#lose(error ?? 'the connection was closed'),
    });
  }

  get isOpen(): boolean {
    return this.#failure === undefined;
  }

  /** Sends one frame, and resolves to the body of its response. */
  exchange(callId: number, retryCount: number, writeBody: (writer: Writer) => void): Promise<Reader> {
    if (this.#failure) return Promise.reject(this.#failure);
    this.#send(callId, retryCount, writeBody);
    this.#silence ??= new IdleTimer(this.host.clock, this.options.timeoutMs, () => this.#fellSilent());
    if (this.#awaited.size === 0) this.#silence.touch();
    const response = Promise.withResolvers<Reader>();
    this.#awaited.set(callId, response);
    return response.promise;
  }

  close(reason: Error): void {
    if (this.#failure) return;
    this.#failure = reason;
    this.#silence?.cancel();
    this.#disuse?.cancel();
    this.connection.destroy();
    for (const response of this.#awaited.values()) response.reject(reason);
    this.#awaited.clear();
  }

  async #introduce(): Promise<void> {
    const { token, user, realUser, protocol } = this.options;
    this.connection.write(preamble(token ? AuthProtocol.sasl : AuthProtocol.none));
    const knownByToken = token !== undefined && (await this.#prove(token));
    const userInfo = knownByToken ? undefined : { effectiveUser: user, realUser };
    this.#send(CallId.connectionContext, -1, (writer) =>
      ConnectionContext.write(writer, { userInfo, protocol }),
    );
  }

  /** False if the server takes no tokens. */
  async #prove(token: Token): Promise<boolean> {
    const offer = await this.#saslStep({ state: 'NEGOTIATE' });
    if (offer.state === 'SUCCESS') return false;
    const auth = offer.auths.find(({ mechanism }) => mechanism === TOKEN_AUTH.mechanism);
    if (!auth?.challenge) {
      throw AccessControlException(
        `Client cannot authenticate via:[${offer.auths.map(({ method }) => method)}]`,
      );
    }
    const { answer, expectedProof } = answerChallenge(auth.challenge, token, newNonce(this.host.random));
    const chosen = { ...auth, challenge: undefined };
    const { token: proof } = await this.#saslStep({ state: 'INITIATE', token: answer, auths: [chosen] });
    if (!proof || !secretsMatch(proof, expectedProof)) {
      throw AccessControlException('The server did not prove that it knows the token');
    }
    return true;
  }

  async #saslStep(message: Encodable<typeof Sasl>): Promise<Sasl> {
    return Sasl.read(await this.exchange(CallId.sasl, -1, (writer) => Sasl.write(writer, message)));
  }

  #send(callId: number, retryCount: number, writeBody: (writer: Writer) => void): void {
    const { clientId } = this.options;
    const bytes = frame((writer) => {
      RequestHeader.write(writer, {
        kind: 'RPC_PROTOCOL_BUFFER',
        operation: 'RPC_FINAL_PACKET',
        callId,
        clientId,
        retryCount,
      });
      writeBody(writer);
    });
    this.connection.write(bytes);
  }

  #arrived(chunk: Buffer): void {
    this.#input.push(chunk);
    try {
      while (this.isOpen) {
        const bytes = this.#input.nextFrame(MAX_FRAME_BYTES);
        if (!bytes) break;
        // Only a whole answer counts: a false length would swallow all that follow, and never fall silent.
        this.#silence?.touch();
        this.#settle(newReader(bytes));
      }
    } catch (error) {
      this.#lose(error);
    }
  }

  #settle(body: Reader): void {
    const header = ResponseHeader.read(body);
    // The response's id is unsigned, though the request's is signed.
    const callId = header.callId | 0;
    const response = this.#awaited.get(callId);
    if (header.status === 'FATAL') this.close(remoteError(header));
    // The call that it was meant for would wait for as long as others keep the connection busy.
    else if (!response) throw new Error(`An answer came to call ${callId}, which nobody made`);
    else if (header.status === 'SUCCESS') response.resolve(body);
    else response.reject(remoteError(header));
    this.#awaited.delete(callId);
    if (this.isOpen && this.#awaited.size === 0) this.#closeUnlessUsed();
  }

  #closeUnlessUsed(): void {
    const { idleMs } = this.options;
    if (idleMs === undefined) return;
    this.#disuse?.touch();
    this.#disuse ??= new IdleTimer(this.host.clock, idleMs, () => {
      this.#disuse = undefined;
      if (this.#awaited.size === 0) this.#lose('the connection was idle');
    });
  }

  #fellSilent(): void {
    this.#silence = undefined;
    if (this.#awaited.size > 0) this.#lose(`silent for ${this.options.timeoutMs} ms`);
  }

  #lose(cause: unknown): void {
    if (this.isOpen) this.close(new RpcConnectionError(this.options.address, cause));
  }
}

function remoteError({
  exceptionClassName = IOException.className,
  errorMessage = '',
}: ResponseHeader): HadoopError {
  // Apache's servers append their stack trace to the message.
  return new HadoopError(exceptionClassName, errorMessage.replace(/\n\tat .*/s, ''));
}

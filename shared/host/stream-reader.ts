import { ByteQueue } from '../util/byte-queue.ts';
import { invariant, systemError } from '../util/errors.ts';
import type { Clock, Connection } from './host.ts';
import { IdleTimer, TimeoutError } from './time.ts';

const READ_AHEAD_BYTES = 1024 * 1024;

/** Reads a connection with `await`, one read at a time. The peer is slowed down when the reader lags. */
export class StreamReader {
  readonly #queue = new ByteQueue();
  #wanted: { count: number; arrival: PromiseWithResolvers<void> } | undefined;
  #idle: IdleTimer | undefined;
  /** Most connections close with no read waiting, so the error for that is only made when one needs it. */
  #failure: (() => Error) | undefined;

  /** A read that hears nothing for `timeoutMs` fails, and closes the connection. */
  constructor(
    private readonly clock: Clock,
    private readonly connection: Connection,
    private timeoutMs: number,
  ) {
    connection.receive({
      data: (chunk) => this.#arrived(chunk),
      closed: (error) => this.#fail(() => error ?? systemError('EOF', 'the connection was closed')),
    });
  }

  /** How many bytes can be read without waiting. */
  get buffered(): number {
    return this.#queue.length;
  }

  get closed(): boolean {
    return this.#failure !== undefined;
  }

  /** Applies from the next read on. */
  setTimeoutMs(timeoutMs: number): void {
    this.timeoutMs = timeoutMs;
    this.#stopIdleTimer();
  }

  /** Exactly `count` bytes. Rejects with code `EOF` if the peer closes first. */
  async read(count: number): Promise<Buffer> {
    if (this.#queue.length < count) await this.#waitFor(count);
    return this.#queue.take(count);
  }

  /** Like `read`, in the pieces that the bytes arrived in, which saves a copy. */
  async readChunks(count: number): Promise<Buffer[]> {
    if (this.#queue.length < count) await this.#waitFor(count);
    return this.#queue.takeChunks(count);
  }

  /** A varint length, then that many bytes. */
  async readDelimited(limitBytes: number): Promise<Buffer> {
    let length = 0;
    for (let shift = 0; shift < 35; shift += 7) {
      const byte = (await this.read(1)).readUInt8(0);
      length += (byte & 0x7f) * 2 ** shift;
      if (length > limitBytes) break;
      if (byte < 0x80) return this.read(length);
    }
    throw new Error(`A message is longer than the limit of ${limitBytes} bytes`);
  }

  #waitFor(count: number): Promise<void> {
    if (this.#failure) return Promise.reject(this.#failure());
    invariant(!this.#wanted, 'two reads at once');
    this.#wanted = { count, arrival: Promise.withResolvers<void>() };
    this.#idle ??= new IdleTimer(this.clock, this.timeoutMs, () => this.#idled());
    this.#idle.touch();
    const { promise } = this.#wanted.arrival;
    this.connection.resume();
    return promise;
  }

  #arrived(chunk: Buffer): void {
    this.#queue.push(chunk);
    this.#idle?.touch();
    if (this.#wanted && this.#queue.length >= this.#wanted.count) {
      this.#wanted.arrival.resolve();
      this.#wanted = undefined;
    }
    if (!this.#wanted && this.#queue.length > READ_AHEAD_BYTES) this.connection.pause();
  }

  #idled(): void {
    this.#idle = undefined;
    if (!this.#wanted) return;
    const message = `Heard nothing from ${this.connection.remoteIp} for ${this.timeoutMs} ms`;
    this.#fail(() => new TimeoutError(message));
    this.connection.destroy();
  }

  #fail(failure: () => Error): void {
    this.#failure ??= failure;
    this.#stopIdleTimer();
    this.#wanted?.arrival.reject(this.#failure());
    this.#wanted = undefined;
  }

  #stopIdleTimer(): void {
    this.#idle?.cancel();
    this.#idle = undefined;
  }
}

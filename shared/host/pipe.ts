import { systemError } from '../util/errors.ts';
import type { Connection, Receiver } from './network.ts';

/** One end of an in-memory connection, and how its bytes travel to the other. */
export type PipeSide = Readonly<{
  ip: string;
  /** Runs the action once the travel time has passed, and never in the same turn. */
  afterTransit(action: () => void): void;
  /** May cut the chunks differently, as a real network does. */
  recut?(chunks: Buffer[]): Buffer[];
}>;

/** How much may be written and not yet received before a writer is told to wait. */
const WINDOW_BYTES = 1024 * 1024;

type Ending = 'orderly' | 'reset';

/** A connection without a socket. Buffers cross it without being copied. */
export function pipe(a: PipeSide, b: PipeSide): [Connection, Connection] {
  const aToB = new Channel(a);
  const bToA = new Channel(b);
  return [connectionOf(aToB, bToA, b.ip), connectionOf(bToA, aToB, a.ip)];
}

function connectionOf(outgoing: Channel, incoming: Channel, remoteIp: string): Connection {
  const close = (ending: Ending): void => {
    outgoing.finish(ending);
    incoming.abandon();
  };
  return {
    remoteIp,
    receive: (receiver) => incoming.deliverTo(receiver),
    write: (bytes) => outgoing.write(bytes),
    drained: () => outgoing.drained(),
    pause: () => incoming.pause(),
    resume: () => incoming.resume(),
    // A pipe always closes in both directions at once.
    allowHalfOpen() {},
    end: () => close('orderly'),
    destroy: () => close('reset'),
    peerIsOwner: async () => true,
  };
}

/** One direction of a pipe. */
class Channel {
  #travelling: Buffer[] = [];
  #arrived: Buffer[] = [];
  #undeliveredBytes = 0;
  #receiver: Receiver | undefined;
  #ending: Ending | undefined;
  #room: PromiseWithResolvers<void> | undefined;
  #paused = false;
  #inTransit = false;

  constructor(private readonly sender: PipeSide) {}

  write(bytes: Buffer): boolean {
    if (this.#ending) return true;
    this.#travelling.push(bytes);
    this.#undeliveredBytes += bytes.length;
    this.#startTransit();
    return this.#undeliveredBytes < WINDOW_BYTES;
  }

  drained(): Promise<void> {
    if (this.#ending || this.#undeliveredBytes < WINDOW_BYTES) return Promise.resolve();
    this.#room ??= Promise.withResolvers<void>();
    return this.#room.promise;
  }

  /** The writer is done. The reader learns of it after the bytes already written. */
  finish(ending: Ending): void {
    if (this.#ending) return;
    this.#ending = ending;
    this.#wakeWriter();
    this.#startTransit();
  }

  /** The reader is done, and wants none of what is on its way. */
  abandon(): void {
    this.#travelling = [];
    this.#arrived = [];
    this.#startTransit();
    this.finish('orderly');
  }

  deliverTo(receiver: Receiver): void {
    this.#receiver = receiver;
    this.#startTransit();
  }

  pause(): void {
    this.#paused = true;
  }

  resume(): void {
    if (this.#paused) this.#startTransit();
    this.#paused = false;
  }

  #startTransit(): void {
    if (this.#inTransit) return;
    this.#inTransit = true;
    this.sender.afterTransit(() => {
      this.#inTransit = false;
      this.#arrived = this.#arrived.concat(this.sender.recut?.(this.#travelling) ?? this.#travelling);
      this.#travelling = [];
      this.#deliver();
    });
  }

  #deliver(): void {
    const receiver = this.#receiver;
    if (!receiver) return;
    while (!this.#paused) {
      const chunk = this.#arrived.shift();
      if (!chunk) break;
      this.#undeliveredBytes -= chunk.length;
      receiver.data(chunk);
    }
    if (this.#undeliveredBytes < WINDOW_BYTES) this.#wakeWriter();
    if (this.#ending && this.#arrived.length === 0 && this.#travelling.length === 0) {
      this.#receiver = undefined;
      receiver.closed(
        this.#ending === 'reset' ? systemError('ECONNRESET', 'connection reset by peer') : undefined,
      );
    }
  }

  #wakeWriter(): void {
    this.#room?.resolve();
    this.#room = undefined;
  }
}

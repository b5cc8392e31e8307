import type { Clock, Connection, Receiver } from '../../../shared/host/host.ts';
import { Lane, type Road } from './lane.ts';

export type Roads = Readonly<{ outgoing: Road; incoming: Road }>;

/** A connection that a fault can slow down or cut at any moment. While none does, bytes pass straight through. */
export class FaultyConnection implements Connection {
  readonly remoteIp: string;
  readonly #outgoing: Lane;
  readonly #incoming: Lane;
  #receiver: Receiver | undefined;
  #room: PromiseWithResolvers<void> | undefined;
  #isPaused = false;

  constructor(
    private readonly clock: Clock,
    private readonly inner: Connection,
    roads: Roads,
  ) {
    this.remoteIp = inner.remoteIp;
    this.#outgoing = new Lane(
      clock,
      roads.outgoing,
      (bytes) => inner.write(bytes),
      () => this.#wakeWriter(),
    );
    this.#incoming = new Lane(
      clock,
      roads.incoming,
      (bytes) => this.#receiver?.data(bytes),
      () => this.#regulate(),
    );
  }

  receive(receiver: Receiver): void {
    this.#receiver = receiver;
    this.inner.receive({
      data: (chunk) => {
        if (this.#incoming.isFree) return this.#receiver?.data(chunk);
        this.#incoming.send(chunk);
        this.#regulate();
      },
      closed: (error) => this.#incoming.afterAll(() => this.#close(error)),
    });
  }

  write(bytes: Buffer): boolean {
    if (this.#outgoing.isFree) return this.inner.write(bytes);
    this.#outgoing.send(bytes);
    return !this.#outgoing.isFull;
  }

  drained(): Promise<void> {
    if (!this.#outgoing.isFull) return this.inner.drained();
    this.#room ??= Promise.withResolvers<void>();
    return this.#room.promise.then(() => this.inner.drained());
  }

  pause(): void {
    this.#isPaused = true;
    this.#regulate();
  }

  resume(): void {
    this.#isPaused = false;
    this.#regulate();
  }

  allowHalfOpen(): void {
    this.inner.allowHalfOpen();
  }

  end(): void {
    this.#outgoing.afterAll(() => this.inner.end());
  }

  /** This side is done at once, and the peer learns of it when the road allows. */
  destroy(): void {
    if (this.#outgoing.isFree && this.#incoming.isFree) {
      this.inner.destroy();
      return;
    }
    this.#incoming.discard();
    this.#outgoing.discard();
    this.#wakeWriter();
    this.#outgoing.afterAll(() => this.inner.destroy());
    this.clock.defer(() => this.#close(undefined));
  }

  peerIsOwner(): Promise<boolean> {
    return this.inner.peerIsOwner();
  }

  #close(error: Error | undefined): void {
    const receiver = this.#receiver;
    this.#receiver = undefined;
    receiver?.closed(error);
  }

  #regulate(): void {
    if (this.#isPaused || this.#incoming.isFull) this.inner.pause();
    else this.inner.resume();
  }

  #wakeWriter(): void {
    this.#room?.resolve();
    this.#room = undefined;
  }
}

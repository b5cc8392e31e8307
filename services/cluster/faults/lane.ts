import type { Clock } from '../../../shared/host/host.ts';

/** What a node's faults make of one direction of one of its connections. */
export interface Road {
  isClear(): boolean;
  isCut(): boolean;
  latencyMs(): number;
  /** Books the link for these bytes, and returns how long it takes until they are through. */
  reserve(sizeBytes: number): number;
  /** Calls back once, when the faults next change. */
  onChange(action: () => void): void;
}

/** Connections take turns with this much each, so a transfer does not starve a heartbeat. */
const TURN_BYTES = 16 * 1024;
const WINDOW_BYTES = 256 * 1024;

/** Bytes, or the end of the connection, which must not overtake them. */
type Parcel = { readonly load: Buffer | (() => void); readonly sentMs: number; isPaid: boolean };

/** Carries bytes in order. Over a cut they wait, as TCP's do, and arrive when it heals. */
export class Lane {
  readonly #parcels: Parcel[] = [];
  #queuedBytes = 0;
  #isWaiting = false;

  constructor(
    private readonly clock: Clock,
    private readonly road: Road,
    private readonly deliver: (bytes: Buffer) => void,
    private readonly onRoom: () => void,
  ) {}

  /** When it is, the sender may skip the lane. */
  get isFree(): boolean {
    return this.#parcels.length === 0 && this.road.isClear();
  }

  get isFull(): boolean {
    return this.#queuedBytes >= WINDOW_BYTES;
  }

  send(bytes: Buffer): void {
    this.#queuedBytes += bytes.length;
    for (let start = 0; start < bytes.length; start += TURN_BYTES)
      this.#add(bytes.subarray(start, start + TURN_BYTES));
  }

  afterAll(action: () => void): void {
    if (this.isFree) action();
    else this.#add(action);
  }

  discard(): void {
    this.#parcels.length = 0;
    this.#queuedBytes = 0;
  }

  #add(load: Parcel['load']): void {
    this.#parcels.push({ load, sentMs: this.clock.monotonicMs(), isPaid: false });
    if (!this.#isWaiting) this.#wait(0);
  }

  #advance(): void {
    for (let [next] = this.#parcels; next; [next] = this.#parcels) {
      const waitMs = this.#waitMsFor(next);
      if (waitMs > 0) {
        this.#wait(waitMs);
        return;
      }
      this.#parcels.shift();
      if (typeof next.load === 'function') next.load();
      else this.#arrive(next.load);
    }
    this.#isWaiting = false;
  }

  #waitMsFor(parcel: Parcel): number {
    if (this.road.isCut()) return Number.POSITIVE_INFINITY;
    const travelMs = parcel.sentMs + this.road.latencyMs() - this.clock.monotonicMs();
    if (travelMs > 0 || parcel.isPaid || typeof parcel.load === 'function') return travelMs;
    parcel.isPaid = true;
    return this.road.reserve(parcel.load.length);
  }

  #arrive(bytes: Buffer): void {
    const wasFull = this.isFull;
    this.#queuedBytes -= bytes.length;
    this.deliver(bytes);
    if (wasFull && !this.isFull) this.onRoom();
  }

  #wait(delayMs: number): void {
    this.#isWaiting = true;
    if (delayMs === Number.POSITIVE_INFINITY) this.road.onChange(() => this.#wait(0));
    else this.clock.after(delayMs, () => this.#advance());
  }
}

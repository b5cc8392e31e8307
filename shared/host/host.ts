import type { Service } from '../rpc/service.ts';
import type { Disk, KeyValueStore } from './disk.ts';
import type { Network } from './network.ts';
import type { Processes } from './processes.ts';

export type * from './disk.ts';
export type * from './network.ts';
export type * from './processes.ts';

/**
 * Everything that a service knows of the outside world.
 *
 * Services have no `stop`. Their Host is revoked instead (see `revocable.ts`), so an orderly shutdown
 * and a crash take the same, well-trodden path.
 */
export interface Host {
  readonly clock: Clock;
  readonly random: Random;
  readonly network: Network;
  readonly disk: Disk;
  readonly processes: Processes;
  readonly log: Logger;
  /** Opens the store in the given folder, creating it if need be. */
  openStore(path: string): Promise<KeyValueStore>;
  /** Wraps each RPC service that `server`, this Host or one made of it, starts to serve. */
  intercept?(service: Service, server: Host): Service;
}

export interface Clock {
  /** For liveness and time-outs. Never goes back, and leaves out the time that this process was stalled. */
  monotonicMs(): number;
  /** Whole milliseconds since 1970, for file times, leases and tokens. It may jump. */
  wallMs(): number;
  /** Runs the action once, after the delay on the monotonic clock. */
  after(delayMs: number, action: () => void): Timer;
  /** Runs the action once the input that has already arrived is handled: for batching, and for slicing bulk work. */
  defer(action: () => void): void;
}

export interface Timer {
  cancel(): void;
}

export interface Random {
  /** Uniform in [0, 1). */
  fraction(): number;
  /** Fit for secrets on a real host. */
  bytes(count: number): Buffer;
}

/** The part of pino that services use. */
export type Logger = Readonly<Record<'debug' | 'info' | 'warn' | 'error', LogMethod>>;
export type LogMethod = (fields: object, message: string) => void;

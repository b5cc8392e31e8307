import { randomBytes } from 'node:crypto';
import type { Clock, Host, Logger } from '../host.ts';
import { silentLog } from '../log.ts';
import { realClock } from './clock.ts';
import { realDisk } from './disk.ts';
import { type LocalLinks, realNetwork } from './network.ts';
import { realProcesses } from './processes.ts';

export type RealHostOptions = Readonly<{
  hostname?: string;
  /** The address to listen on, where it differs from `hostname`. */
  ip?: string;
  log?: Logger;
  clock?: Clock;
  /** False makes every sync a no-op, for data that is thrown away. */
  durable?: boolean;
  /** Hosts that share this reach each other in memory. */
  links?: LocalLinks;
  /** False lets the process end while timers are pending and sockets are open. */
  keepsAlive?: boolean;
}>;

export function createRealHost(options: RealHostOptions = {}): Host {
  const { hostname = '127.0.0.1', ip = hostname, log = silentLog, durable = true, keepsAlive } = options;
  return {
    clock: options.clock ?? realClock(undefined, keepsAlive),
    random: { fraction: Math.random, bytes: randomBytes },
    network: realNetwork(hostname, ip, options.links, keepsAlive),
    disk: realDisk(durable),
    processes: realProcesses,
    log,
    openStore: async (path) => (await import('./store.ts')).openLevelStore(path, durable),
  };
}

import { join } from 'node:path';
import pino from 'pino';
import { setting } from '../../../shared/config/configuration.ts';
import { oneOf } from '../../../shared/config/values.ts';
import type { Logger } from '../../../shared/host/host.ts';
import { stallProofClock } from '../../../shared/host/real/clock.ts';
import { createRealHost } from '../../../shared/host/real/index.ts';
import type { LocalLinks } from '../../../shared/host/real/network.ts';
import { type Revocable, revocable } from '../../../shared/host/revocable.ts';
import type { NodePlan } from '../topology.ts';
import { identityOf } from './worker-identity.ts';

export const logLevel = setting('minidoop.log.level', oneOf('debug', 'info', 'warn', 'error'), 'info');

export type MachineOptions = Readonly<{ logDir: string; logLevel: keyof Logger; durable: boolean }>;

/** This process, as the machine of the nodes that run in it: one clock, in-memory links, and a log file for each. */
export class Machine {
  readonly #clock = stallProofClock();
  readonly #links: LocalLinks = new Map();
  readonly #logs = new Map<string, Readonly<{ log: pino.Logger; close(): void }>>();

  constructor(readonly options: MachineOptions) {}

  boot({ name, worker }: Pick<NodePlan, 'name' | 'worker'>): Revocable {
    const identity = identityOf({ worker });
    const shared = { clock: this.#clock, links: this.#links, durable: this.options.durable };
    return revocable(createRealHost({ ...identity, ...shared, log: this.#logOf(name) }));
  }

  /** Call it once every Host has been revoked. */
  shutDown(): void {
    this.#clock.stop();
    for (const { close } of this.#logs.values()) close();
  }

  #logOf(name: string): Logger {
    const known = this.#logs.get(name);
    if (known) return known.log;
    const level = this.options.logLevel;
    // Written at once, so that the last lines before a crash are there to read.
    const file = pino.destination({
      dest: join(this.options.logDir, `${name}.log`),
      mkdir: true,
      sync: true,
    });
    // A full disk is no reason for a daemon to die.
    file.on('error', () => {});
    const log = pino({ level, base: null, timestamp: pino.stdTimeFunctions.isoTime }, file);
    const close = (): void => {
      log.level = 'silent';
      file.destroy();
    };
    this.#logs.set(name, { log, close });
    return log;
  }
}

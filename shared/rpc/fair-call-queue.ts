import { type Configuration, type Settings, setting } from '../config/configuration.ts';
import { decimal, durationMs, flag, integer, oneOf, positiveInteger, within } from '../config/values.ts';
import type { Clock } from '../host/host.ts';
import { CallShares } from './call-shares.ts';

const FAIR = 'org.apache.hadoop.ipc.FairCallQueue';
const FIRST_COME_FIRST_SERVED = 'java.util.concurrent.LinkedBlockingQueue';

const table = {
  kind: setting('ipc.callqueue.impl', oneOf(FAIR, FIRST_COME_FIRST_SERVED), FAIR),
  backsOff: setting('ipc.backoff.enable', flag, 'true'),
  levels: setting('ipc.scheduler.priority.levels', within(integer, 1, 16), '4'),
  decayPeriodMs: setting('ipc.decay-scheduler.period-ms', within(durationMs('ms'), 1), '5000'),
  decayFactor: setting('ipc.decay-scheduler.decay-factor', within(decimal, 0.01, 0.99), '0.5'),
  callsPerHandler: setting('ipc.server.handler.queue.size', positiveInteger, '100'),
};

export type CallQueueSettings = Settings<typeof table> & Readonly<{ capacity: number }>;

/** Undefined if the queue is turned off. A key that names the port, as in `ipc.8020.backoff.enable`, comes first. */
export function readCallQueueSettings(
  config: Configuration,
  port: number,
  handlerCount: number,
): CallQueueSettings | undefined {
  const forPort = Object.entries(table).map(([name, general]) => {
    const key = general.key.replace('ipc.', `ipc.${port}.`);
    return [name, { ...general, key, fallback: config.get<unknown>(general) }];
  });
  const settings = config.read(Object.fromEntries(forPort) as typeof table);
  return settings.kind === FAIR
    ? { ...settings, capacity: handlerCount * settings.callsPerHandler }
    : undefined;
}

/** After this many calls the server reads its sockets again, which is how a quiet user's call gets in. */
const CALLS_PER_TURN = 128;

type Level = Readonly<{
  /** A user with less than this share of the calls starts here, or higher. */
  shareBelow: number;
  weight: number;
  waiting: (() => void)[];
}>;

/**
 * Hadoop's FairCallQueue and DecayRpcScheduler, for a server with one thread. Calls run as they arrive until
 * a turn's worth has run. The rest wait, and the larger a user's share of the traffic, the lower their level.
 */
export class FairCallQueue {
  readonly #shares: CallShares;
  readonly #levels: readonly Level[];
  #callsLeftInTurn = CALLS_PER_TURN;

  constructor(
    private readonly clock: Clock,
    private readonly settings: CallQueueSettings,
  ) {
    this.#shares = new CallShares(clock, settings);
    this.#levels = Array.from({ length: settings.levels }, (_, index) => {
      const weight = 2 ** (settings.levels - 1 - index);
      return { shareBelow: weight > 1 ? 1 / weight : Number.POSITIVE_INFINITY, weight, waiting: [] };
    });
  }

  /** Told of each call first. If the answer is no, the call goes to `offer`. */
  mayRunAtOnce(user: string): boolean {
    this.#shares.count(user);
    if (this.#callsLeftInTurn === 0) return false;
    if (--this.#callsLeftInTurn === 0) this.#awaitNextTurn();
    return true;
  }

  /** False tells the caller to back off. `run` must not throw. */
  offer(user: string, run: () => void): boolean {
    const { capacity, levels, backsOff } = this.settings;
    const share = this.#shares.of(user);
    const open = this.#levels.filter(({ shareBelow }) => share < shareBelow);
    let level = open.find(({ waiting }) => waiting.length < capacity / levels);
    // Refusing a lone user would help no one. Their connections' own limits hold them back instead.
    if (!(backsOff && this.#shares.isContended)) level ??= open.at(-1);
    level?.waiting.push(run);
    return level !== undefined;
  }

  #awaitNextTurn(): void {
    this.clock.defer(() => this.#runTurn());
  }

  /** The levels that have calls share the turn by weight. */
  #runTurn(): void {
    const busy = this.#levels.filter(({ waiting }) => waiting.length > 0);
    const callsPerWeight = CALLS_PER_TURN / busy.reduce((sum, { weight }) => sum + weight, 0);
    for (const { waiting, weight } of busy) {
      for (const run of waiting.splice(0, Math.ceil(weight * callsPerWeight))) run();
    }
    if (this.#levels.some(({ waiting }) => waiting.length > 0)) this.#awaitNextTurn();
    else this.#callsLeftInTurn = CALLS_PER_TURN;
  }
}

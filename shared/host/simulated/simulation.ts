import { Machine, type World } from './machine.ts';
import { SimulatedNetwork } from './network.ts';
import type { Programs } from './programs.ts';
import { Trace } from './trace.ts';
import { VirtualClock } from './virtual-clock.ts';

export type { Program, ProgramContext, Programs } from './programs.ts';

export type SimulationOptions = Readonly<{
  seed: number;
  /** Finds the stand-in for a command that a Host is asked to launch. */
  programs?: Programs;
  onTrace?: (line: string) => void;
  /** Gets only the warnings and errors that are logged, which costs far less. */
  onWarning?: (line: string) => void;
}>;

/** Heartbeats never run out, so only a limit can end a run that waits for something in vain. */
const DEFAULT_LIMIT_MS = 6 * 3_600_000;
const EVENTS_PER_TURN = 256;

/** Machines on virtual time. Given the same seed and the same code, everything happens in the same order. */
export class Simulation {
  readonly clock = new VirtualClock();
  readonly #machines = new Map<string, Machine>();
  readonly #world: World;

  constructor({ seed, programs = () => undefined, onTrace, onWarning }: SimulationOptions) {
    const trace = new Trace(this.clock, onTrace, onWarning);
    this.#world = {
      seed,
      programs,
      trace,
      clock: this.clock,
      network: new SimulatedNetwork(this.clock, trace),
    };
  }

  machine(hostname: string): Machine {
    const number = this.#machines.size + 1;
    const machine =
      this.#machines.get(hostname) ??
      new Machine(this.#world, hostname, `10.0.${number >> 8}.${number & 255}`);
    this.#machines.set(hostname, machine);
    return machine;
  }

  traceHash(): string {
    return this.#world.trace.hash();
  }

  /** Lets time pass until `main` settles. It may await only what the simulation itself brings about. */
  run<T>(main: () => Promise<T>, limitMs = DEFAULT_LIMIT_MS): Promise<T> {
    const deadlineMs = this.clock.monotonicMs() + limitMs;
    const outcome = Promise.withResolvers<T>();
    let settled = false;
    const settle = (): void => {
      settled = true;
    };
    const fail = (error: unknown): void => {
      settle();
      outcome.reject(error);
    };

    const step = (): void => {
      if (settled) return;
      try {
        if (!this.clock.runNextEvent()) throw this.#stuck('nothing is left to happen');
        if (this.clock.monotonicMs() > deadlineMs) throw this.#stuck(`still waiting after ${limitMs} ms`);
      } catch (error) {
        fail(error);
      }
    };
    // Node runs all promise callbacks between two immediates, so each event plays out before the next.
    const queueSteps = (): void => {
      if (settled) return;
      for (let count = 0; count < EVENTS_PER_TURN; count++) setImmediate(step);
      setImmediate(queueSteps);
    };

    main().finally(settle).then(outcome.resolve, fail);
    queueSteps();
    return outcome.promise;
  }

  #stuck(reason: string): Error {
    return new Error(`The simulation of seed ${this.#world.seed} is stuck: ${reason}`);
  }
}

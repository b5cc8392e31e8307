import { seededRandom } from '../../../shared/host/seeded-random.ts';
import { sleep, withTimeout } from '../../../shared/host/time.ts';
import { asError } from '../../../shared/util/errors.ts';
import { mayReject } from '../../../shared/util/promises.ts';
import type { Fault } from '../../cluster/faults/fault.ts';
import { runRace } from '../race/run.ts';
import { awaitExpectation } from './expectations.ts';
import { DAY_MS } from './fields.ts';
import { Files } from './files.ts';
import { type JobRecord, runJob } from './jobs.ts';
import { Model } from './model.ts';
import { type Actions, actionOf, namesOf, type Step } from './scenario.ts';
import { Task } from './task.ts';
import { type Testbed, Violation } from './testbed.ts';
import { findDud, jobDefaultsFor } from './triggers.ts';

/** Times are on the testbed's clock, from the first step's start. */
export type StepReport = Readonly<{
  index: number;
  startMs: number;
  durationMs: number;
  /** Such as the node that a fault has hit, or the error that was expected. */
  note?: string;
  failure?: string;
}>;

export type RunOptions = Readonly<{
  /** Decides the bytes that are written, and in a simulation all else too. */
  seed: number;
  onStep?(report: StepReport): void;
  onWarning?(warning: string): void;
}>;

/** `failure` is the last of `steps`. */
export type Outcome = Readonly<{ steps: readonly StepReport[]; failure?: StepReport }>;

type Note = string | undefined;
type Handlers = { [Kind in keyof Actions]: (args: Actions[Kind], task: Task) => unknown };
type Named = Readonly<{ index: number; task: Task; done: Promise<Note> }>;

/** Longer than a client takes to give up on a silent node. */
const DEFAULT_TIMEOUT_MS = 300_000;
const RACE_TIMEOUT_MS = 2 * DAY_MS;

/** Takes the steps in order, up to the first that fails. Those that no `finish` has named are finished last. */
export async function runSteps(
  testbed: Testbed,
  steps: readonly Step[],
  options: RunOptions,
): Promise<Outcome> {
  const { clock } = testbed.host;
  const runner = new Runner(testbed, options.seed, jobDefaultsFor(steps));
  const beganMs = clock.monotonicMs();
  const reports: StepReport[] = [];

  for (const [index, step] of runner.withLeftovers(steps)) {
    const startMs = clock.monotonicMs() - beganMs;
    const result = await withTimeout(clock, timeoutOf(step), 'in this step', runner.take(step, index)).then(
      (note) => ({ note }),
      (error) => ({ failure: describe(error) }),
    );
    const report: StepReport = {
      index,
      startMs,
      durationMs: clock.monotonicMs() - beganMs - startMs,
      ...result,
    };
    reports.push(report);
    options.onStep?.(report);
    if (report.failure !== undefined) return { steps: reports, failure: report };
  }
  const dud = findDud(testbed, steps);
  if (!dud) return { steps: reports };
  const failure = { ...dud, startMs: clock.monotonicMs() - beganMs, durationMs: 0 };
  options.onStep?.(failure);
  return { steps: [...reports, failure], failure };
}

class Runner {
  readonly #named = new Map<string, Named>();
  readonly #unfinished = new Set<string>();
  readonly #handlers: Handlers;

  constructor(
    private readonly testbed: Testbed,
    seed: number,
    jobDefaults: Readonly<Record<string, string>>,
  ) {
    const model = new Model(seededRandom(`${seed} contents`));
    const files = new Files(testbed, model);
    const jobs = new Map<string, JobRecord>();
    this.#handlers = {
      write: (args, task) => files.write(args, task),
      append: (args, task) => files.append(args, task),
      read: (args) => files.read(args),
      rename: (args) => files.rename(args),
      delete: (args) => files.delete(args),
      flood: (args) => files.flood(args),
      job: async (job, task) => {
        const record = await runJob(testbed, { ...job, conf: { ...jobDefaults, ...job.conf } }, task);
        const name = job.background ?? job.hold;
        if (name) jobs.set(name, record);
      },
      fault: (fault) => this.#fault(fault),
      clear: () => testbed.clearFaults(),
      clock: ({ advance }) => testbed.advanceClock(Math.round(advance)),
      wait: (durationMs) => sleep(testbed.host.clock, durationMs),
      race: (race) => runRace(testbed, race),
      finish: (name) => this.#finish(name),
      expect: (expectation) => awaitExpectation(expectation, { testbed, model, files, jobs }),
    };
  }

  *withLeftovers(steps: readonly Step[]): Iterable<readonly [index: number, step: Step]> {
    yield* steps.entries();
    for (const [finish, { index }] of this.#named)
      if (this.#unfinished.has(finish)) yield [index, { finish }];
  }

  async take(step: Step, index: number): Promise<Note> {
    const task = new Task();
    const done = mayReject(judge(this.#perform(actionOf(step), task), step.fails));
    const { background, hold } = namesOf(step);
    const name = background ?? hold;
    if (name === undefined) return done;
    this.#named.set(name, { index, task, done });
    this.#unfinished.add(name);
    return hold ? Promise.race([done, task.held.then(() => 'held')]) : 'started';
  }

  async #perform<Kind extends keyof Actions>(
    { kind, args }: Readonly<{ kind: Kind; args: Actions[Kind] }>,
    task: Task,
  ): Promise<Note> {
    const result = await this.#handlers[kind](args, task);
    return typeof result === 'string' ? result : undefined;
  }

  #finish(name: string): Promise<Note> {
    const named = this.#named.get(name);
    if (!named) throw new Error(`No earlier step is named ${name}`);
    this.#unfinished.delete(name);
    named.task.release();
    return named.done;
  }

  async #fault(fault: Fault): Promise<Note> {
    if (!('target' in fault)) return void (await this.testbed.fault(fault));
    const target = fault.target.replace(/([\w-]+)\.(\w+)/g, (_, name, part) => this.#partOf(name, part));
    await this.testbed.fault({ ...fault, target });
    return target === fault.target ? undefined : target;
  }

  #partOf(name: string, part: string): string {
    const parts = this.#named.get(name)?.task.parts ?? {};
    const found = Object.hasOwn(parts, part) ? parts[part] : undefined;
    if (found) return found;
    const known = Object.keys(parts).join(', ');
    throw new Error(known ? `${name} has no ${part}, only ${known}` : `No step is held as ${name}`);
  }
}

async function judge(work: Promise<Note>, fails: Step['fails']): Promise<Note> {
  if (fails === undefined) return work;
  try {
    await work;
  } catch (error) {
    const description = describe(error);
    if (error instanceof Violation) throw error;
    if (fails === true || description.includes(fails)) return `failed as expected: ${description}`;
    throw new Error(`It should have failed with "${fails}", but failed with ${description}`);
  }
  throw new Error('It should have failed, but succeeded');
}

function timeoutOf(step: Step): number {
  if (step.timeout !== undefined) return step.timeout;
  // A race has limits of its own, which say what was late.
  if ('race' in step) return RACE_TIMEOUT_MS;
  if ('wait' in step) return step.wait + DEFAULT_TIMEOUT_MS;
  return ('expect' in step ? (step.expect.within ?? 0) : 0) + DEFAULT_TIMEOUT_MS;
}

function describe(thrown: unknown): string {
  const { name, message } = asError(thrown);
  return name === 'Error' ? message : `${name}: ${message}`;
}

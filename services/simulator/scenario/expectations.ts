import type { Clock } from '../../../shared/host/host.ts';
import { sleep, withTimeout } from '../../../shared/host/time.ts';
import { asError } from '../../../shared/util/errors.ts';
import type { NodeStatus } from '../../cluster/node.ts';
import type { Files } from './files.ts';
import type { JobRecord } from './jobs.ts';
import type { Model } from './model.ts';
import { findCopies } from './replicas.ts';
import type { Expectation } from './scenario.ts';
import { Task } from './task.ts';
import { type Testbed, Violation, withClient } from './testbed.ts';

export type Evidence = Readonly<{
  testbed: Testbed;
  model: Model;
  files: Files;
  /** Of the named jobs that have ended well. */
  jobs: ReadonlyMap<string, JobRecord>;
}>;

const PROBE_BYTES = 1024;
const FIRST_PAUSE_MS = 20;
const LONGEST_PAUSE_MS = 500;

/** Throws why it is not met, once its `within` has run out. */
export async function awaitExpectation(expectation: Expectation, evidence: Evidence): Promise<void> {
  await retry(evidence.testbed.host.clock, expectation.within, () => check(expectation, evidence));
}

async function retry(
  clock: Clock,
  withinMs: number | undefined,
  attempt: () => Promise<void>,
): Promise<void> {
  if (withinMs === undefined) return attempt();
  const deadlineMs = clock.monotonicMs() + withinMs;
  let reason = 'no answer came in time';
  for (let pauseMs = FIRST_PAUSE_MS; clock.monotonicMs() < deadlineMs; pauseMs *= 2) {
    try {
      return await withTimeout(clock, deadlineMs - clock.monotonicMs(), 'in an attempt', attempt());
    } catch (error) {
      if (error instanceof Violation) throw error;
      if (clock.monotonicMs() >= deadlineMs) break;
      reason = asError(error).message;
      await sleep(clock, Math.min(pauseMs, LONGEST_PAUSE_MS, deadlineMs - clock.monotonicMs()));
    }
  }
  throw new Error(`Not met within ${withinMs} ms: ${reason}`);
}

async function check(expectation: Expectation, evidence: Evidence): Promise<void> {
  const { testbed, files, jobs } = evidence;
  const isClosed = (path: string): Promise<boolean> =>
    withClient(testbed, undefined, (fs) => fs.isFileClosed(path));
  if ('readable' in expectation) {
    await files.read({ path: expectation.readable });
  } else if ('writable' in expectation) {
    await files.write({ path: expectation.writable, size: PROBE_BYTES }, new Task());
  } else if ('missing' in expectation) {
    const exists = await withClient(testbed, undefined, (fs) => fs.exists(expectation.missing));
    if (exists) throw new Error(`${expectation.missing} exists`);
  } else if ('closed' in expectation) {
    if (!(await isClosed(expectation.closed))) throw new Error(`${expectation.closed} is open`);
  } else if ('open' in expectation) {
    if (await isClosed(expectation.open)) throw new Error(`${expectation.open} is closed`);
  } else if ('replicas' in expectation) {
    await checkSpread(evidence, expectation.of, expectation.replicas, 'name');
  } else if ('racks' in expectation) {
    await checkSpread(evidence, expectation.of, expectation.racks, 'rack');
  } else if ('down' in expectation) {
    const state = testbed.nodes().find(({ name }) => name === expectation.down)?.state;
    if (state !== 'down') throw new Error(`${expectation.down} is ${state ?? 'not a node of this cluster'}`);
  } else {
    const { job, within: _, ...wanted } = expectation;
    checkJob(job, jobs.get(job), wanted);
  }
}

/** The block that is worst off decides, so one that has a copy too many for a while does not. */
async function checkSpread(
  { testbed, model }: Evidence,
  path: string,
  wanted: number,
  by: keyof NodeStatus & ('name' | 'rack'),
): Promise<void> {
  const blocks = (await findCopies(testbed, model.written(path))).map((block) => {
    return { ...block, places: [...new Set(block.holders.map((node) => node[by]))] };
  });
  const [worst] = blocks.sort((a, b) => a.places.length - b.places.length);
  if (!worst) throw new Error(`${path} has no blocks`);
  if (worst.places.length === wanted) return;
  const found = `${worst.places.length} ${by === 'rack' ? 'rack' : 'node'}(s) [${worst.places.join(', ')}]`;
  throw new Error(`Block ${worst.index} of ${worst.path} has good copies on ${found}, not on ${wanted}`);
}

function checkJob(name: string, record: JobRecord | undefined, wanted: Partial<JobRecord>): void {
  if (!record) throw new Error(`The job ${name} has no result`);
  for (const [key, value] of Object.entries(wanted)) {
    const actual = record[key as keyof JobRecord];
    if (actual !== value) throw new Error(`The job ${name} has ${key}: ${actual}, not ${value}`);
  }
}

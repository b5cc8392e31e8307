import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { exitStatusOf } from '../../../shared/host/real/processes.ts';
import { asError } from '../../../shared/util/errors.ts';
import { decodeText } from '../../../shared/util/text.ts';
import { parseScenario, type ScenarioFile } from '../../simulator/scenario/parse.ts';
import type { Outcome, RunOptions } from '../../simulator/scenario/runner.ts';
import { printWarning } from '../cluster/output.ts';
import { onStopSignal } from '../cluster/signals.ts';
import { junitXml, type Result, timelineEntry } from './report.ts';

type Options = Readonly<{ sim?: boolean; seed: number; junit?: string; processes?: boolean }>;
type Play = (file: ScenarioFile, options: RunOptions) => Promise<Outcome & Readonly<{ traceHash?: string }>>;

const FAILED = 1;
const NOTHING_RAN = 2;

export async function run(paths: readonly string[], { sim, seed, junit, processes }: Options): Promise<void> {
  const loads = await Promise.allSettled(paths.map(load));
  const refusals = loads.flatMap((each) => (each.status === 'rejected' ? asError(each.reason).message : []));
  if (refusals.length > 0) {
    console.error(refusals.join('\n'));
    process.exitCode = NOTHING_RAN;
    return;
  }

  const interruption = new AbortController();
  const { signal } = interruption;
  // A simulation leaves nothing behind, so a signal may simply end it.
  if (!sim) onStopSignal((name) => interruption.abort(name));
  const play = await (sim ? simulator() : realRunner(signal, processes));
  const results: Result[] = [];
  for (const file of loads.flatMap((each) => (each.status === 'fulfilled' ? each.value : []))) {
    if (!signal.aborted) results.push(await narrate(file, play, seed));
  }

  const failures = results.filter(({ failure }) => failure !== undefined).length;
  console.log(`${results.length - failures} passed, ${failures} failed`);
  if (failures > 0) process.exitCode = FAILED;
  if (signal.aborted) process.exitCode = exitStatusOf(null, signal.reason);
  if (junit === undefined) return;
  await mkdir(dirname(junit), { recursive: true });
  await writeFile(junit, junitXml(results));
}

async function load(path: string): Promise<ScenarioFile> {
  const bytes = await readFile(path).catch((error) => {
    throw new Error(`${path}: ${asError(error).message}`);
  });
  return parseScenario(decodeText(bytes), path);
}

async function simulator(): Promise<Play> {
  const { simulateScenario } = await import('../../simulator/scenario/simulated.ts');
  return ({ scenario }, options) => simulateScenario(scenario, options);
}

async function realRunner(signal: AbortSignal, processes: boolean | undefined): Promise<Play> {
  const { runScenario } = await import('../../simulator/scenario/edge/real.ts');
  return ({ scenario }, options) => runScenario(scenario, { ...options, signal, processes });
}

/** Prints the timeline as it unfolds. */
async function narrate(file: ScenarioFile, play: Play, seed: number): Promise<Result> {
  const { path, scenario, sources } = file;
  const name = scenario.name ?? path;
  const timeline: string[] = [];
  const say = (line: string): void => {
    timeline.push(line);
    console.log(line);
  };
  const startMs = performance.now();
  const conclude = (failure: string | undefined, traceHash?: string): Result => {
    const replay = traceHash ? ` (--sim --seed ${seed}, trace ${traceHash})` : '';
    say(failure === undefined ? `PASS${replay}\n` : `FAIL${replay} ${failure}\n`);
    return { name, path, timeline, failure, durationMs: performance.now() - startMs };
  };

  say(scenario.name ? `${name} (${path})` : path);
  try {
    const { failure, traceHash } = await play(file, {
      seed,
      onStep: (step) => say(timelineEntry(step, sources[step.index])),
      onWarning: (warning) => printWarning(`${path}: ${warning}`),
    });
    return conclude(failure && `${path}:${sources[failure.index]?.line}: ${failure.failure}`, traceHash);
  } catch (error) {
    return conclude(`${path}: ${asError(error).message}`);
  }
}

import { closeSync, openSync, writeSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { replayCommand, scenarioText } from '../../simulator/search/print.ts';
import { type Trial, trialOf } from '../../simulator/search/seed.ts';
import { shrink } from '../../simulator/search/shrink.ts';
import { judge, type Verdict } from '../../simulator/search/verdict.ts';
import type { SeedRange } from './index.ts';

type Common = Readonly<{ nodes?: number; json?: boolean }>;
type FuzzOptions = Common & Readonly<{ seeds: readonly SeedRange[]; out: string; shrink: boolean }>;
type ReplayOptions = Common & Readonly<{ trace?: string; scenario?: string }>;

export async function fuzz(options: FuzzOptions): Promise<void> {
  const { json, nodes } = options;
  const total = { passed: 0, failed: 0, simulatedSeconds: 0, operations: 0, faults: 0 };
  const startMs = performance.now();
  for (const { first, last } of options.seeds) {
    for (let seed = first; seed <= last; seed++) {
      const trial = trialOf(seed, nodes);
      const verdict = await play(trial, options);
      const [violation] = verdict.violations;
      total[violation === undefined ? 'passed' : 'failed']++;
      for (const key of ['simulatedSeconds', 'operations', 'faults'] as const) total[key] += verdict[key];
      // Shrinking takes hundreds of runs, and later failures are most often the same one.
      if (violation !== undefined && total.failed === 1 && options.shrink)
        await keepShrunk(trial, violation, options.out);
    }
  }
  if (json) return;
  console.log(
    `${total.passed} passed, ${total.failed} failed: ${figuresOf(total)}, in ${secondsSince(startMs)} s`,
  );
}

export async function replay(seed: number, options: ReplayOptions): Promise<void> {
  const trial = trialOf(seed, options.nodes);
  if (options.scenario) await writeFile(options.scenario, scenarioText(trial, options.scenario));
  // Written line by line, so that it is whole even if the run crashes.
  const trace = options.trace === undefined ? undefined : openSync(options.trace, 'w');
  const onTrace = trace === undefined ? undefined : (line: string) => void writeSync(trace, `${line}\n`);
  const verdict = await play(trial, options, onTrace);
  if (trace !== undefined) closeSync(trace);
  const word = verdict.violations.length === 0 ? 'passed' : 'failed';
  if (!options.json) console.log(`Seed ${seed} ${word}: ${figuresOf(verdict)}, trace ${verdict.traceHash}`);
}

async function play(
  trial: Trial,
  { json, nodes }: Common,
  onTrace?: (line: string) => void,
): Promise<Verdict> {
  const command = `minidoop sim replay ${trial.seed}${nodes ? ` --nodes ${nodes}` : ''}`;
  const nameSeed = (): void => console.error(`Seed ${trial.seed} crashed. Replay it with: ${command}`);
  process.on('uncaughtExceptionMonitor', nameSeed);
  const startMs = performance.now();
  const verdict = await judge(trial, onTrace).finally(() =>
    process.off('uncaughtExceptionMonitor', nameSeed),
  );

  const { seed, traceHash, simulatedSeconds, ...rest } = verdict;
  const wallSeconds = secondsSince(startMs);
  if (json) console.log(JSON.stringify({ seed, traceHash, simulatedSeconds, wallSeconds, ...rest }));
  for (const violation of verdict.violations) {
    console.error(`FAIL seed ${seed}: ${violation}\n  Replay it with: ${command}`);
    process.exitCode = 1;
  }
  return verdict;
}

async function keepShrunk(whole: Trial, found: string, folder: string): Promise<void> {
  const { trial, violation } = await shrink({ trial: whole, violation: found });
  const path = join(folder, `seed-${whole.seed}.yaml`);
  await mkdir(folder, { recursive: true });
  await writeFile(path, scenarioText(trial, path, violation));
  const events = `${whole.race.events.length} events to ${trial.race.events.length}`;
  console.error(`  Shrunk from ${events}: ${replayCommand(trial, path)}`);
}

function figuresOf(tally: Pick<Verdict, 'simulatedSeconds' | 'operations' | 'faults'>): string {
  const { simulatedSeconds, operations, faults } = tally;
  return `${Math.round(simulatedSeconds)} simulated seconds, ${operations} operations, ${faults} faults`;
}

function secondsSince(startMs: number): number {
  return Math.round(performance.now() - startMs) / 1000;
}

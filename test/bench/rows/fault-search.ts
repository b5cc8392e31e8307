import type { Verdict } from '../../../services/simulator/search/verdict.ts';
import { Program } from '../../interop/harness/index.ts';
import { CLI } from '../clusters.ts';
import { elapsedMs } from '../measure.ts';
import type { Readings, Row } from '../row.ts';

const WORKERS = 6;
const SEEDS = 500;

/** For each second of the whole command, its start and warm-up included. */
async function search(): Promise<{ simulatedSeconds: number; operations: number }> {
  const args = [CLI, 'sim', 'fuzz', '--seeds', `1..${SEEDS}`, '--nodes', `${WORKERS}`, '--json'];
  let verdicts: Verdict[] = [];
  const wallMs = await elapsedMs(async () => {
    const { stdout } = await new Program(process.execPath, [...args, '--no-shrink']).success();
    verdicts = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  });
  const rateOf = (figure: (verdict: Verdict) => number): number =>
    (1000 * verdicts.reduce((sum, verdict) => sum + figure(verdict), 0)) / wallMs;
  return {
    // Idle time earns nothing: a seed is credited with at most one second for each operation.
    simulatedSeconds: rateOf(({ simulatedSeconds, operations }) => Math.min(simulatedSeconds, operations)),
    operations: rateOf(({ operations }) => operations),
  };
}

/** Shared by the comparison and the reading. */
let rates: ReturnType<typeof search> | undefined;

export default {
  work: `Fault search, ${WORKERS} workers`,
  unit: 'simulated s a second',
  better: 'higher',
  target: 1000,
  async measure() {
    rates ??= search();
    return [{ against: 'Real time', ours: (await rates).simulatedSeconds, peer: 1 }];
  },
  async read() {
    rates ??= search();
    return [{ work: 'Client operations in that search', unit: 'a second', ours: (await rates).operations }];
  },
} satisfies Row & Readings;

// Delta debugging: leaves out ever smaller parts of a trial, for as long as it fails in the same way.
import type { Trial } from './seed.ts';
import { judge } from './verdict.ts';

/** Leaving an event out shifts all later timing, so a narrow window may need another seed to be hit again. */
const SEEDS_PER_CANDIDATE = 2;
const MAX_RUNS = 1500;

export type Failure = Readonly<{ trial: Trial; violation: string }>;

/** Tells the violation that a trial ends with, if any. */
export type Test = (trial: Trial) => Promise<string | undefined>;

const simulate: Test = async (trial) => (await judge(trial)).violations[0];

export async function shrink(failure: Failure, test = simulate): Promise<Failure> {
  let best = failure;
  let runs = 0;

  const attempt = async (candidate: Trial): Promise<boolean> => {
    for (let offset = 0; offset < SEEDS_PER_CANDIDATE && runs++ < MAX_RUNS; offset++) {
      const trial = { ...candidate, seed: candidate.seed + offset };
      const violation = await test(trial);
      if (violation === undefined || kindOf(violation) !== kindOf(failure.violation)) continue;
      best = { trial, violation };
      return true;
    }
    return false;
  };

  const thin = async <T>(items: readonly T[], withOnly: (kept: T[]) => Trial): Promise<void> => {
    let kept = items;
    for (let size = Math.ceil(kept.length / 2); size > 0; size = size > 1 ? Math.ceil(size / 2) : 0) {
      // From the end, since leaving out what comes later changes nothing before it.
      for (let end = kept.length; end > 0; end -= size) {
        const start = Math.max(0, end - size);
        const fewer = kept.toSpliced(start, end - start);
        if (await attempt(withOnly(fewer))) kept = fewer;
      }
    }
  };

  const withRace = (change: Partial<Trial['race']>): Trial => ({
    ...best.trial,
    race: { ...best.trial.race, ...change },
  });

  if (best.trial.race.thenLose) await attempt(withRace({ thenLose: undefined }));
  for (let before = Number.POSITIVE_INFINITY; best.trial.race.events.length < before;) {
    before = best.trial.race.events.length;
    await thin(best.trial.race.events, (events) => withRace({ events }));
  }
  await thin(Object.entries(best.trial.race.retryFor), (kept) =>
    withRace({ retryFor: Object.fromEntries(kept) }),
  );
  // The settings of queues are valid only together.
  const settings = Map.groupBy(Object.entries(best.trial.cluster.set), ([key]) =>
    key.startsWith('yarn.scheduler.') ? 'queues' : key,
  );
  await thin([...settings.values()], (kept) => ({
    ...best.trial,
    cluster: { ...best.trial.cluster, set: Object.fromEntries(kept.flat()) },
  }));
  return best;
}

/** Its first words, without the paths, numbers and lists that differ from run to run. */
function kindOf(violation: string): string {
  const words = violation.replace(/\[.*?\]|\S*[/\d]\S*/g, '').match(/\w+/g) ?? [];
  return words.slice(0, 10).join(' ');
}

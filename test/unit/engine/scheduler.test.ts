import * as fc from 'fast-check';
import { beforeEach, expect, test } from 'vitest';
import type { Stage } from '../../../services/engine/dataset.ts';
import { DagScheduler } from '../../../services/engine/scheduler/dag-scheduler.ts';
import type { Executor, Outcome, SchedulerEvent, Task } from '../../../services/engine/scheduler/types.ts';

let nextStageId = 0;
beforeEach(() => {
  nextStageId = 0;
});

function stage(name: string, partitionCount: number, parents: Stage[] = [], hosts: string[][] = []): Stage {
  const dataset = (origin) => ({ id: 0, name, partitionCount, origin });
  const source = {
    kind: 'source',
    recipeOf: () => ({ kind: 'records' }),
    hostsOf: (index) => hosts[index] ?? [],
  };
  const inputs = [source, ...parents.map((parent) => ({ kind: 'shuffle', stage: parent }))].map(dataset);
  return {
    info: { id: nextStageId++, name },
    plan: Buffer.alloc(0),
    dataset: dataset({ kind: 'derived', operator: { kind: 'concat' }, parents: inputs }),
  };
}

const segmentsOf = (recipe) => recipe.segments ?? recipe.inputs?.flatMap(segmentsOf) ?? [];

/** Drives a scheduler by name. Each call returns what the scheduler decided, such as `map1 on a`. */
function harness(limits = {}) {
  const scheduler = new DagScheduler({
    localityWaitMs: 3000,
    maxTaskFailures: 4,
    maxStageAttempts: 4,
    ...limits,
  });
  const executors = new Map<string, Executor>();
  const tasks = new Map<string, Task>();
  const sources = new Map<string, number[]>();
  const resultStages = new Set<Stage>();
  const nameOf = (task: Task) => `${task.stage.info.name}${task.partition} on ${task.executor.info.host}`;
  let nowMs = 0;

  const send = (event: SchedulerEvent) =>
    scheduler.handle(event, nowMs).flatMap((effect) => {
      if (effect.kind === 'launch') {
        return effect.hand.map(({ task, recipe }) => {
          const name = nameOf(task);
          tasks.set(name, task);
          sources.set(
            name,
            segmentsOf(recipe).map(({ taskId }) => taskId),
          );
          return name;
        });
      }
      if (effect.kind === 'cancel') return `cancel ${nameOf(effect.task)}`;
      if (effect.kind === 'removeOutputs') return `remove ${effect.taskIds} on ${effect.executor.info.host}`;
      if (effect.kind === 'finishJob') return `finished: ${effect.encoded.join(' ')}`;
      return effect.kind === 'failJob' ? effect.reason : [];
    });
  const end = (name: string, outcome: Outcome) => send({ kind: 'taskEnded', task: tasks.get(name), outcome });

  return {
    tasks,
    sources,
    add(host: string, cores = 1) {
      executors.set(host, { info: { id: host, host, pid: 1, cores }, address: { host, port: 1 } });
      return send({ kind: 'executorAdded', executor: executors.get(host) });
    },
    lose: (host: string) => send({ kind: 'executorLost', executor: executors.get(host), reason: 'gone' }),
    submit(last: Stage) {
      resultStages.add(last);
      return send({
        kind: 'jobSubmitted',
        job: { stage: last, partitions: [...Array(last.dataset.partitionCount).keys()] },
      });
    },
    succeed(name: string, durationMs = 1000) {
      const { stage, partition } = tasks.get(name);
      if (!resultStages.has(stage)) return end(name, { kind: 'shuffled', ends: [1, 2, 3, 4], durationMs });
      return end(name, { kind: 'returned', encoded: [Buffer.from(String(partition))], durationMs });
    },
    decline: (name: string) => end(name, { kind: 'declined' }),
    fail: (name: string) => end(name, { kind: 'failed', reason: 'boom' }),
    failToFetch: (name: string, input: number) =>
      end(name, { kind: 'fetchFailed', sourceTaskId: sources.get(name)[input], reason: 'refused' }),
    forget: ({ info }: Stage) => send({ kind: 'stageForgotten', stageId: info.id }),
    alarm(atMs: number) {
      nowMs = atMs;
      return send({ kind: 'alarm' });
    },
  };
}

/** Two executors, each with one map output, and each running a reduce task. */
function midShuffle(limits = {}) {
  const h = harness(limits);
  const map = stage('map', 2);
  h.add('a');
  h.add('b');
  expect(h.submit(stage('reduce', 2, [map]))).toEqual(['map0 on a', 'map1 on b']);
  expect(h.succeed('map0 on a')).toEqual([]);
  expect(h.succeed('map1 on b')).toEqual(['reduce0 on a', 'reduce1 on b']);
  return { ...h, map };
}

test('results come in the order of their partitions, and a later job reuses the shuffle', () => {
  const h = midShuffle();
  h.succeed('reduce1 on b');
  expect(h.succeed('reduce0 on a')).toEqual(['finished: 0 1']);
  expect(h.submit(stage('again', 1, [h.map]))).toEqual(['again0 on b']);
});

test('the files of a forgotten stage are removed, and so is one that comes too late', () => {
  const h = midShuffle({ maxTaskFailures: 1 });
  h.succeed('reduce0 on a');
  h.succeed('reduce1 on b');
  expect(h.forget(h.map)).toEqual(['remove 0 on a', 'remove 1 on b']);
  h.submit(stage('doomed', 1, [stage('late', 2)]));
  expect(h.fail('late0 on a')).toContain('cancel late1 on b');
  expect(h.succeed('late1 on b')).toEqual(['remove 5 on b']);
});

test('a job without partitions needs no executor', () => {
  expect(harness().submit(stage('nothing', 0))).toEqual(['finished: ']);
});

test('tasks are dealt out in turn', () => {
  const h = harness();
  h.add('a', 2);
  h.add('b', 2);
  expect(h.submit(stage('s', 5))).toEqual(['s0 on a', 's1 on b', 's2 on a', 's3 on b']);
});

test('a core gets several tasks at once while they are short, and its next when all have ended', () => {
  const h = harness({ maxTaskFailures: 1 });
  h.add('a');
  expect(h.submit(stage('s', 100))).toEqual(['s0 on a']);
  expect(h.succeed('s0 on a', 3)).toEqual(['s1 on a', 's2 on a', 's3 on a']);
  expect([...h.decline('s2 on a'), ...h.decline('s3 on a')]).toEqual([]);
  expect(h.succeed('s1 on a', 500)).toEqual(['s2 on a']);
  // A quarter of the 97 that are left.
  expect(h.succeed('s2 on a', 0)).toHaveLength(24);
});

test('tasks go singly once an executor was lost with a hand', () => {
  const h = harness();
  h.add('a');
  h.submit(stage('s', 100));
  expect(h.succeed('s0 on a', 5)).toEqual(['s1 on a', 's2 on a']);
  h.lose('a');
  expect(h.add('b')).toEqual(['s1 on b']);
  expect(h.succeed('s1 on b', 0)).toEqual(['s2 on b']);
});

test('a task waits for an executor near its data, but only so long', () => {
  const h = harness();
  h.add('a');
  h.add('b');
  expect(h.submit(stage('s', 3, [], [['b'], ['b'], ['elsewhere']]))).toEqual(['s0 on b', 's2 on a']);
  expect(h.succeed('s2 on a')).toEqual([]);
  expect(h.alarm(2999)).toEqual([]);
  expect(h.alarm(3000)).toEqual(['s1 on a']);
});

test('a task stops waiting when the executor near its data is lost', () => {
  const h = harness();
  h.add('a');
  h.add('b');
  h.submit(stage('s', 2, [], [['b'], ['b']]));
  expect(h.lose('b')).toEqual(['s0 on a']);
  expect(h.succeed('s0 on a')).toEqual(['s1 on a']);
});

test('a task is retried up to its limit, and a cancelled task keeps its core until it ends', () => {
  const h = harness({ maxTaskFailures: 2 });
  h.add('a');
  h.add('b');
  h.submit(stage('s', 2));
  expect(h.fail('s0 on a')).toEqual(['s0 on a']);
  expect(h.fail('s0 on a')).toEqual([
    'Stage 0 (s) was given up, because task 0 failed 2 times, last on a: boom',
    'cancel s1 on b',
  ]);
  expect(h.submit(stage('next', 2))).toEqual(['next0 on a']);
  expect(h.succeed('s1 on b')).toEqual(['next1 on b']);
});

test('a task that keeps crashing its executor fails its job', () => {
  const h = harness({ maxTaskFailures: 2 });
  h.add('a');
  h.submit(stage('s', 1));
  h.lose('a');
  expect(h.add('b')).toEqual(['s0 on b']);
  expect(h.lose('b')).toEqual([expect.stringContaining('Executor b was lost: gone')]);
});

test('only the output of a lost executor is computed again, and its late report is ignored', () => {
  const h = midShuffle();
  h.succeed('reduce0 on a');
  expect(h.lose('b')).toEqual(['map1 on a']);
  expect(h.succeed('reduce1 on b')).toEqual([]);
  expect(h.succeed('map1 on a')).toEqual(['reduce1 on a']);
  expect(h.sources.get('reduce1 on a')).toEqual([h.tasks.get('map0 on a').id, h.tasks.get('map1 on a').id]);
  expect(h.succeed('reduce1 on a')).toEqual(['finished: 0 1']);
});

test('a fetch failure recomputes the input, and a late one does not discard the replacement', () => {
  const h = midShuffle({ maxTaskFailures: 1 });
  expect(h.failToFetch('reduce0 on a', 0)).toEqual(['map0 on a']);
  expect(h.succeed('map0 on a')).toEqual(['reduce0 on a']);
  expect(h.failToFetch('reduce1 on b', 0)).toEqual(['reduce1 on b']);
});

test('a stage that loses its input again and again fails its job', () => {
  const h = midShuffle({ maxStageAttempts: 2 });
  h.succeed('reduce1 on b');
  expect(h.failToFetch('reduce0 on a', 1)).toEqual(['map1 on b']);
  expect(h.succeed('map1 on b')).toEqual(['reduce0 on a']);
  expect(h.failToFetch('reduce0 on a', 1)).toEqual([expect.stringContaining('its input was lost 2 times')]);
});

test('recomputation goes back through the lineage as far as it must', () => {
  const h = harness();
  h.add('a');
  h.submit(stage('third', 1, [stage('second', 1, [stage('first', 1)])]));
  h.succeed('first0 on a');
  h.succeed('second0 on a');
  h.lose('a');
  expect(h.add('b')).toEqual(['first0 on b']);
  expect(h.succeed('first0 on b')).toEqual(['second0 on b']);
  expect(h.succeed('second0 on b')).toEqual(['third0 on b']);
});

test('jobs share a stage, and fail together with it', () => {
  const h = harness({ maxTaskFailures: 1 });
  const shared = stage('shared', 1);
  h.add('a', 4);
  expect([...h.submit(stage('x', 1, [shared])), ...h.submit(stage('y', 1, [shared]))]).toEqual([
    'shared0 on a',
  ]);
  expect(h.fail('shared0 on a')).toEqual([expect.stringContaining('boom'), expect.stringContaining('boom')]);
});

test('a diamond of stages finishes exactly once under any order of failures', async () => {
  const moves = fc.array(
    fc.tuple(fc.constantFrom('succeed', 'succeed', 'succeed', 'fail', 'fetch', 'lose'), fc.nat()),
    {
      size: 'large',
    },
  );
  await fc.assert(
    fc.property(moves, (script) => {
      const h = harness({ maxTaskFailures: 1000, maxStageAttempts: 1000 });
      const root = stage('root', 4);
      const last = stage('last', 3, [stage('left', 2, [root]), stage('right', 3, [root])]);
      const decisions = [...h.add('h0', 2), ...h.add('h1'), ...h.submit(last)];
      const running: string[] = [];
      const verdicts: string[] = [];
      for (let step = 0; ; step++) {
        for (const line of decisions.splice(0)) {
          if (!/^(cancel|remove)/.test(line)) (h.tasks.has(line) ? running : verdicts).push(line);
        }
        if (verdicts.length > 0 || running.length === 0) break;
        const [move, dice] = script[step] ?? ['succeed', 0];
        const [name] = running.splice(dice % running.length, 1);
        const inputs = h.sources.get(name).length;
        if (move === 'lose') {
          const { host } = h.tasks.get(name).executor.info;
          running.splice(0, running.length, ...running.filter((other) => !other.endsWith(` on ${host}`)));
          decisions.push(...h.lose(host), ...h.add(`h${step + 2}`));
        } else if (move === 'fetch' && inputs > 0) decisions.push(...h.failToFetch(name, dice % inputs));
        else decisions.push(...(move === 'fail' ? h.fail(name) : h.succeed(name)));
      }
      expect(verdicts).toEqual(['finished: 0 1 2']);
    }),
    { seed: 1, numRuns: 300 },
  );
});

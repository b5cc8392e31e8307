import { expect, test, vi } from 'vitest';
import { type Kept, NO_KEEPER } from '../../../services/engine/driver/keeper.ts';
import { ProgressBar } from '../../../services/engine/edge/progress-bar.ts';
import { readHistory } from '../../../services/engine/history/history.ts';
import { sleep } from '../../../shared/host/time.ts';
import { until } from '../../support/simulated-cluster.ts';
import { withSimulatedEngine } from '../../support/simulated-engine.ts';

test('what cannot be shipped is refused with the reason, and leaves nothing behind', () =>
  withSimulatedEngine({}, async ({ start, fs, yarn }) => {
    const refusals = [
      [{ 'spark.files': '/nope' }, 'There is no file /nope'],
      [{ 'spark.files': 'hdfs:///nope' }, /There is no file hdfs:.*\/nope/],
      [{ 'spark.files': 'hdfs:///tmp#t' }, 'is a folder'],
      [{ 'spark.files': 's3://bucket/a' }, 'neither on this machine nor on HDFS'],
      [{ 'spark.files': '/a/x,/b/x' }, 'Two files are to be named x'],
      [{ 'spark.files': '/a#$(id)' }, `can't have a file named "$(id)"`],
      [{ 'spark.files': '/a/minidoop-setup.json' }, "can't have a file named"],
      [{ 'spark.minidoop.nodeArchive': '/node.tar.xz' }, 'YARN unpacks only'],
      [{ 'spark.executorEnv.A B': '1' }, 'does not name an environment variable'],
    ] as const;
    for (const [conf, reason] of refusals) await expect(start(conf)).rejects.toThrow(reason);
    expect([await fs.list('.minidoopStaging'), await yarn.list()]).toEqual([[], []]);
  }));

test('an application that is interrupted in its queue is killed', () =>
  withSimulatedEngine({ nodes: 1 }, async ({ start, cluster, host, eventsOf, yarn, fs }) => {
    await cluster.fault({ kind: 'kill', target: 'nm1' });
    await sleep(host.clock, 15_000);
    let driver: Kept;
    const outcome = start({}, { ...NO_KEEPER, adopt: (kept) => (driver = kept) }).catch(String);
    await until(host.clock, () => eventsOf('applicationWaiting').length > 0);
    await driver.stop('Interrupted');
    expect(await outcome).toBe('Error: Interrupted');
    expect([await yarn.list(), await fs.list('.minidoopStaging')]).toMatchObject([[{ state: 'KILLED' }], []]);
  }));

test('a driver that loses its cluster waits for it once, and not again to clean up', () =>
  withSimulatedEngine({ nodes: 1 }, async ({ start, cluster, host }) => {
    const sc = await start({ 'spark.eventLog.enabled': 'true' });
    for (const target of ['rm1', 'nn1', 'nm1', 'dn1']) await cluster.fault({ kind: 'kill', target });
    const lostAtMs = host.clock.monotonicMs();
    await expect(sc.parallelize([1]).count()).rejects.toThrow('has lost its cluster');
    await sc.stop();
    expect(host.clock.monotonicMs() - lostAtMs).toBeLessThan(35_000);
  }));

test("an event log can be read after the driver's crash, and after its stop", () =>
  withSimulatedEngine({}, async ({ start, fs, driver, host }) => {
    const conf = { 'spark.eventLog.enabled': 'true', 'spark.eventLog.dir': '/events', 'spark.app.name': 'é' };
    const [stopped, crashed] = [await start(conf), await start(conf)];
    await crashed.parallelize([1, 2, 3], 3).count();
    await expect(
      stopped
        .parallelize([1], 1)
        .map(() => JSON.parse('{'))
        .count(),
    ).rejects.toThrow('JSON');
    await stopped.stop();
    await sleep(host.clock, 100);
    await driver.revoke();

    const historyOf = ({ applicationId }) => readHistory(fs, `/events/${applicationId}.jsonl`);
    expect(await historyOf(crashed)).toMatchObject({
      name: 'é',
      status: 'unfinished',
      jobs: [{ name: 'count', status: 'succeeded' }],
      stages: [{ tasks: 3, failedTasks: 0 }],
    });
    expect(await historyOf(stopped)).toMatchObject({
      status: 'succeeded',
      jobs: [{ status: 'failed', failure: expect.stringContaining('JSON') }],
      stages: [{ tasks: 0, failedTasks: 4 }],
    });
  }));

test('a torn last line of an event log is left out, and a newer log is refused', () =>
  withSimulatedEngine({}, async ({ fs }) => {
    await fs.writeFile('/torn', '{"kind":"logStarted","version":1,"timeMs":5}\n{"kind":"applicationEn');
    expect(await readHistory(fs, '/torn')).toMatchObject({ status: 'unfinished', endMs: 5 });
    await fs.writeFile('/newer', '{"kind":"logStarted","version":2}\n');
    await expect(readHistory(fs, '/newer')).rejects.toThrow('/newer has version 2');
  }));

test('the progress bar fits its line, and is gone when the job ends', () => {
  vi.useFakeTimers();
  const written: string[] = [];
  const bar = new ProgressBar({ columns: 31, write: (text) => written.push(text) });
  const stage = { id: 7, name: 'count' };
  bar.note({ kind: 'jobStarted', job: stage });
  bar.note({ kind: 'stageStarted', stage, tasks: 4 });
  bar.note({ kind: 'taskFinished', stage, tasksLeft: 2 });
  vi.runAllTimers();
  bar.note({ kind: 'jobEnded', job: stage, failure: undefined });
  vi.runAllTimers();
  vi.useRealTimers();
  expect(written).toEqual(['[Stage 7 count =====      2/4]\r', '\r\x1b[K']);
});

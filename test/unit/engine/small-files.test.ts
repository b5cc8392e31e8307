import { expect, test } from 'vitest';
import { withSimulatedEngine } from '../../support/simulated-engine.ts';

test('small files share tasks, and each is still a partition', () =>
  withSimulatedEngine({}, async ({ start, fs, eventsOf }) => {
    const names = Array.from({ length: 80 }, (_, index) => `f${100 + index}`);
    await Promise.all(names.map((name) => fs.writeFile(`/in/${name}`, `${name}\n`)));
    const sc = await start();
    const numbered = sc.textFile('/in').mapPartitionsWithIndex((index, lines) => [[index, ...lines]]);

    expect(await numbered.collect()).toEqual([...names.entries()]);
    expect(eventsOf('stageStarted')[0].tasks).toBeLessThan(10);
    expect(await sc.textFile('/in/f*').repartition(3).count()).toBe(80);
    expect(eventsOf('stageStarted')[1].tasks).toBeLessThan(10);
  }));

test('wholeTextFiles gives each file with its URL', () =>
  withSimulatedEngine({}, async ({ start, fs }) => {
    const files = { a: 'one\r\ntwo\n', b: '\ufeffé', c: '', _SUCCESS: '' };
    for (const [name, text] of Object.entries(files)) await fs.writeFile(`/in/${name}`, text);
    const sc = await start();

    expect(await sc.wholeTextFiles('/in').glom().collect()).toEqual([
      [[`${fs.url}/in/a`, 'one\r\ntwo\n']],
      [
        [`${fs.url}/in/b`, 'é'],
        [`${fs.url}/in/c`, ''],
      ],
    ]);
  }));

test('a listing tells where the blocks are, so that no file needs a call of its own', () =>
  withSimulatedEngine({}, async ({ start, fs, eventsOf }) => {
    await fs.writeFile('/in/a', 'a', { replication: 1 });
    const blocks = await fs.blockLocations('/in/a');
    expect(await fs.glob('/in/*', { withBlocks: true })).toMatchObject([{ name: 'a', blocks }]);

    const sc = await start();
    await sc.textFile('/in').count();
    expect(eventsOf('taskFinished').map(({ executor }) => executor.host)).toEqual([
      blocks[0].replicas[0].host,
    ]);
  }));

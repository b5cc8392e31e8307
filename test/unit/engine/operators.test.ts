import { expect, test } from 'vitest';
import { range } from '../../support/pipelines.ts';
import { withSimulatedEngine } from '../../support/simulated-engine.ts';

test('a shuffle and a result of many batches arrive whole', () =>
  withSimulatedEngine({}, async ({ start }) => {
    const pad = (x: number) => String(x).padStart(200, '0');
    const sorted = (await start())
      .parallelize([1, 0], 2)
      .flatMap((parity) => range(15_000).map((x) => pad(2 * x + parity)))
      .sortBy((text) => text, true, 2);
    expect((await sorted.collect()).join() === range(30_000).map(pad).join()).toBe(true);
  }));

test('take computes no more partitions than it needs', () =>
  withSimulatedEngine({}, async ({ start, eventsOf }) => {
    const rdd = (await start()).parallelize(range(100), 20);
    expect(await rdd.take(0)).toEqual([]);
    expect(await rdd.take(7)).toEqual(range(7));
    expect(eventsOf('stageStarted').map(({ tasks }) => tasks)).toEqual([1, 4]);
  }));

test('textFile reads folders, patterns and lists, and skips hidden files', () =>
  withSimulatedEngine({}, async ({ start, fs }) => {
    const files = {
      a: 'a1\na2\n',
      b: '\ufeffb1\r\n',
      empty: '',
      _SUCCESS: 'no',
      '.crc': 'no',
      '_tmp/c': 'no',
    };
    for (const [name, text] of Object.entries(files)) await fs.writeFile(`/in/${name}`, text);
    await fs.writeFile('/nested/deeper/c', 'c1');
    await fs.mkdirs('/nothing');
    const sc = await start();
    const read = (path: string) => sc.textFile(path).collect();

    expect(await read('/in')).toEqual(['a1', 'a2', 'b1']);
    expect(await read(`${fs.url}/in/*`)).toEqual(['a1', 'a2', 'b1']);
    expect(await read('/nested/*,/in/{b,empty}')).toEqual(['c1', 'b1']);
    expect(
      await sc
        .textFile('/nothing')
        .sortBy((line) => line)
        .collect(),
    ).toEqual([]);
    expect(await sc.textFile('/in/a', 3).getNumPartitions()).toBe(3);
    await expect(read('/missing')).rejects.toThrow(`Input path does not exist: ${fs.url}/missing`);
    await expect(read('/in/z*')).rejects.toThrow(`Input Pattern ${fs.url}/in/z* matches 0 files`);
    await expect(read('/nested')).rejects.toThrow(`Not a file: ${fs.url}/nested/deeper`);
    await expect(read('file:///etc')).rejects.toThrow('Wrong FS');
  }));

test('saveAsTextFile shows one file a partition, though tasks failed halfway', () =>
  withSimulatedEngine({}, async ({ start, fs, eventsOf }) => {
    const sc = await start();
    const tripwires = new Set([9000, 19_000]);
    const rdd = sc.parallelize(range(20_000), 2).map((x) => {
      if (tripwires.delete(x)) throw new Error('once');
      return x;
    });
    await rdd.saveAsTextFile('/out/numbers');

    expect(eventsOf('taskFailed')).toHaveLength(2);
    expect((await fs.list('/out')).map(({ name }) => name)).toEqual(['numbers']);
    expect((await fs.list('/out/numbers')).map(({ name }) => name)).toEqual([
      '_SUCCESS',
      'part-00000',
      'part-00001',
    ]);
    expect(await fs.readFile('/out/numbers/part-00000', 'utf8')).toBe(`${range(10_000).join('\n')}\n`);
    expect(await sc.textFile('/out/numbers').count()).toBe(20_000);
    await expect(rdd.saveAsTextFile('/out/numbers')).rejects.toThrow('/out/numbers already exists');
  }));

test('a failed job names its cause, leaves no output, and spares the context', () =>
  withSimulatedEngine({}, async ({ start, fs }) => {
    const sc = await start({ 'spark.driver.maxResultSize': '1k' });
    const numbers = sc.parallelize(range(2000), 4);
    const objects = numbers.map((x) => (x < 1999 ? x : { x }));
    await expect(objects.saveAsTextFile('/out/objects')).rejects.toThrow(
      /task 3 failed 4 times.*no text form/,
    );
    expect(await fs.list('/out')).toEqual([]);
    await expect(numbers.reduceByKey((a) => a).count()).rejects.toThrow('Expected a [key, value] pair');
    await expect(numbers.map(() => new (class Point {})()).take(1)).rejects.toThrow('type Point');
    await expect(numbers.collect()).rejects.toThrow('larger than spark.driver.maxResultSize');
    await expect(numbers.take(-1)).rejects.toThrow('take needs a whole number');
    expect(() => sc.parallelize([1], 0)).toThrow('numSlices must be a whole number');
    expect(() => numbers.map(undefined)).toThrow('map needs a function');
    expect(() => numbers.sortBy((a, b) => b - a)).toThrow('not a comparison of two');
    await expect(numbers.top(1, (a, b) => b - a)).rejects.toThrow('not a comparison of two');
    await expect(numbers.filter(() => Promise.resolve(false)).count()).rejects.toThrow(
      'cannot wait for a promise',
    );
    expect(await numbers.count()).toBe(2000);
  }));

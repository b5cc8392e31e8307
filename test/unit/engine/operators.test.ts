import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { RDD } from '../../../services/engine/index.ts';
import { withSimulatedEngine } from '../../support/simulated-engine.ts';

type Operation = { name: string; onRdd(rdd: RDD<number>): RDD<number>; onArray(items: number[]): number[] };

const range = (length: number) => [...Array(length).keys()];
const partitions = fc.integer({ min: 1, max: 5 });

function narrow(name: 'map' | 'filter' | 'flatMap', f): Operation {
  return { name, onRdd: (rdd) => rdd[name](f), onArray: (items) => items[name](f) };
}

function sorting(modulus: number, ascending: boolean, count: number): Operation {
  const direction = ascending ? 1 : -1;
  return {
    name: `sortBy ${modulus} ${ascending} ${count}`,
    onRdd: (rdd) => rdd.sortBy((x) => x % modulus, ascending, count),
    onArray: (items) => items.toSorted((a, b) => direction * ((a % modulus) - (b % modulus))),
  };
}

/** Sorted afterwards, since the order of keys is not defined. */
function summing(modulus: number, count: number): Operation {
  const sumOf = (items: number[], rest: number) =>
    items.filter((x) => x % modulus === rest).reduce((a, b) => a + b);
  return {
    name: `reduceByKey ${modulus} ${count}`,
    onRdd: (rdd) =>
      rdd
        .map((x) => [{ rest: [x % modulus] }, x] as const)
        .reduceByKey((a, b) => a + b, count)
        .map(([key, sum]) => sum * 10 + key.rest[0])
        .sortBy((x) => x),
    onArray: (items) =>
      [...new Set(items.map((x) => x % modulus))]
        .map((rest) => sumOf(items, rest) * 10 + rest)
        .sort((a, b) => a - b),
  };
}

const modulus = fc.integer({ min: 1, max: 9 });
const operation = fc.oneof(
  modulus.map((k) => narrow('map', (x) => x * k + 1)),
  modulus.map((k) => narrow('filter', (x) => x % k !== 0)),
  modulus.map((k) => narrow('flatMap', (x) => range(x % 3).map((i) => x + i * k))),
  fc.tuple(modulus, fc.boolean(), partitions).map((args) => sorting(...args)),
  fc.tuple(modulus, partitions).map((args) => summing(...args)),
);

test('seeded pipelines give what plain arrays give', () =>
  withSimulatedEngine({}, async ({ start }) => {
    const sc = await start({ 'spark.executor.cores': '2' });
    const pipeline = fc.tuple(
      fc.array(fc.nat(999), { size: 'medium' }),
      partitions,
      fc.array(operation, { maxLength: 5 }),
      fc.nat(20),
    );
    for (const [items, slices, operations, wanted] of fc.sample(pipeline, { seed: 1, numRuns: 60 })) {
      const rdd = operations.reduce((soFar, { onRdd }) => onRdd(soFar), sc.parallelize(items, slices));
      const expected = operations.reduce((soFar, { onArray }) => onArray(soFar), items);
      const results = await Promise.all([rdd.collect(), rdd.count(), rdd.take(wanted)]);
      expect(results, operations.map(({ name }) => name).join(', ')).toEqual([
        expected,
        expected.length,
        expected.slice(0, wanted),
      ]);
    }
  }));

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
    await fs.writeFile('/packed/d.gz', 'not text');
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
    await expect(read('/packed')).rejects.toThrow('cannot read compressed files: /packed/d.gz');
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
    expect(await numbers.count()).toBe(2000);
  }));

// Ways to read what a job has made, and to hold it against what another engine made.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import type { Hdfs } from '../../../shared/hdfs/edge/index.ts';

/** Sums of floating-point numbers depend on their order. */
const RELATIVE_TOLERANCE = 1e-9;

export type Made = Readonly<{ fs: Hdfs; folder: string; printed: string }>;

export type Output<T> = Readonly<{
  read(made: Made): Promise<T>;
  assertSame(ours: T, theirs: T): void;
}>;

export const printedText: Output<string> = {
  read: async ({ printed }) => printed,
  assertSame: (ours, theirs) => assert.equal(ours, theirs),
};

/** Where one part ends and the next begins depends on a sample, so only the parts' number counts. */
export const sortedParts: Output<object> = {
  async read(made) {
    const hash = createHash('sha1');
    const paths = await partsOf(made);
    for (const path of paths)
      for await (const chunk of (await made.fs.open(path)).chunks()) hash.update(chunk);
    return { parts: paths.length, digest: hash.digest('hex') };
  },
  assertSame: (ours, theirs) => assert.deepEqual(ours, theirs),
};

/** Lines of a key and a number, in any order. */
export const numbersByKey: Output<Readonly<{ parts: number; numbers: Map<string, number> }>> = {
  async read(made) {
    const numbers = new Map<string, number>();
    const paths = await partsOf(made);
    for (const path of paths) {
      for (const [, key, number] of (await made.fs.readFile(path, 'utf8')).matchAll(/(.*)\t(.*)\n/g)) {
        assert(!numbers.has(key), `${key} comes twice`);
        numbers.set(key, Number(number));
      }
    }
    return { parts: paths.length, numbers };
  },
  assertSame(ours, theirs) {
    assert.deepEqual([ours.parts, ours.numbers.size], [theirs.parts, theirs.numbers.size]);
    for (const [key, expected] of theirs.numbers) {
      const actual = Number(ours.numbers.get(key));
      assert(Math.abs(actual / expected - 1) < RELATIVE_TOLERANCE, `${key} has ${actual}, not ${expected}`);
    }
  },
};

async function partsOf({ fs, folder }: Made): Promise<string[]> {
  return (await fs.glob(`${folder}/part-*`)).map(({ path }) => path);
}

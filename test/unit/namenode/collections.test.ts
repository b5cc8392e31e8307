import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { IdMap } from '../../../services/namenode/collections/id-map.ts';
import { IdSet } from '../../../services/namenode/collections/id-set.ts';
import { NameIndex } from '../../../services/namenode/collections/name-index.ts';

const ascending = (a, b) => a - b;

/** Flipping the top bit turns signed order into unsigned. */
const signedBytes = (name) => Buffer.from(name).map((byte) => byte ^ 0x80);
const inHadoopOrder = (a, b) => Buffer.compare(signedBytes(a), signedBytes(b));

test('IdMap and IdSet behave like a Set', async () => {
  const id = fc
    .tuple(fc.constantFrom(0, 2 ** 30, 2 ** 40), fc.nat(130))
    .map(([base, offset]) => base + offset);
  const property = fc.property(fc.array(fc.tuple(fc.boolean(), id), { size: 'large' }), (steps) => {
    const [model, set, map] = [new Set(), new IdSet(), new IdMap()];
    for (const [isAdd, id] of steps) {
      for (const collection of [model, set]) collection[isAdd ? 'add' : 'delete'](id);
      if (isAdd) map.add({ id });
      else map.delete(id);
    }
    const expected = [...model].sort(ascending);
    expect([...set.copy()].sort(ascending)).toEqual(expected);
    expect([...map.values()].map(({ id }) => id).sort(ascending)).toEqual(expected);
    expect([set.size, map.size]).toEqual([model.size, model.size]);
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

test('NameIndex finds and pages names in signed UTF-8 order, across many runs', async () => {
  const name = fc.string({
    unit: fc.constantFrom('a', 'Z', '~', 'é', '中', '\uffee', '😀'),
    minLength: 1,
    maxLength: 6,
  });
  const names = (minLength) => fc.array(name, { minLength, maxLength: minLength });
  const property = fc.property(names(3000), names(1000), names(20), (added, deleted, probes) => {
    const model = new Set(added);
    const index = new NameIndex();
    for (const [count, name] of [...model].entries()) {
      // From its first listing on, an index keeps its order up to date.
      if (count === 300) index.page('', 1);
      index.add({ name });
    }
    for (const name of deleted) {
      model.delete(name);
      index.delete(name);
    }
    const sorted = [...model].sort(inHadoopOrder);
    expect([...index].map(({ name }) => name)).toEqual(sorted);
    for (const probe of ['', ...probes]) {
      const following = sorted.filter((name) => inHadoopOrder(name, probe) > 0);
      const { entries, remaining } = index.page(probe, 700);
      expect(entries.map(({ name }) => name)).toEqual(following.slice(0, 700));
      expect(remaining).toBe(following.slice(700).length);
      expect(index.get(probe) !== undefined).toBe(model.has(probe));
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 3 });
});

import { posix } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { compileName, glob } from '../../../shared/hdfs/glob.ts';
import { parsePath } from '../../../shared/hdfs/path.ts';

function treeOf(files: string[]) {
  const ancestors = (path: string) =>
    path === '/' ? [] : [posix.dirname(path), ...ancestors(posix.dirname(path))];
  const all = [...new Set([...files, ...files.flatMap(ancestors)])].map((path) => ({
    path,
    name: posix.basename(path),
    isDirectory: !files.includes(path),
  }));
  return {
    workingDirectory: '/home',
    stat: async (path) => all.find((entry) => entry.path === path),
    list: async (path) =>
      all.filter((entry) => (entry.path === path ? !entry.isDirectory : posix.dirname(entry.path) === path)),
  };
}

const matches = async (files: string[], pattern: string) =>
  (await glob(treeOf(files), pattern)).map(({ path }) => path);

const FILES = ['/a/.x', '/a/x', '/a/y', '/a/-', '/ab/x', '/b/c/x', '/f', '/home/h', '/s/*', '/s/😀'];

test.each([
  ['/', '/'],
  ['/a/*', '/a/- /a/.x /a/x /a/y'],
  ['/*/x', '/a/x /ab/x'],
  ['/**/x', '/a/x /ab/x'],
  ['/s/?', '/s/* /s/😀'],
  ['/s/\\*', '/s/*'],
  ['/a/[w-x]', '/a/x'],
  ['/a/[x-]', '/a/- /a/x'],
  ['/a/[^x]', '/a/- /a/y'],
  ['/a/[!x]', '/a/- /a/y'],
  ['/a{,b}/x', '/a/x /ab/x'],
  ['/{a/{x,y},b/c/x}', '/a/x /a/y /b/c/x'],
  ['{h,/f}', '/f /home/h'],
  ['../a/x', '/a/x'],
  ['/f/*', ''],
  ['/missing', ''],
])('the pattern %s matches "%s"', async (pattern, expected) => {
  expect((await matches(FILES, pattern)).join(' ')).toBe(expected);
});

test.each(['/[a', '/{a', '/a\\', '/[z-a]', '{a/,b/}'.repeat(20)])(
  'the pattern %s is refused',
  async (pattern) => {
    await expect(matches(FILES, pattern)).rejects.toThrow('Illegal file pattern');
  },
);

test('any name is matched by its quoted self', async () => {
  const names = fc.string({ unit: fc.constantFrom(...'a*?[]{},\\^$.|+(-!é😀\n '), minLength: 1 });
  const property = fc.property(names, async (name) => {
    const quoted = name.replace(/[*?[\]{}\\]/g, '\\$&');
    expect(await matches([`/x${name}`, `/x${name}a`], `/?${quoted}`)).toEqual([`/x${name}`]);
  });
  await fc.assert(property, { seed: 1 });
});

test.each([
  ['hdfs://nn:8020/a?b#%41', { scheme: 'hdfs', authority: 'nn:8020', path: '/a?b#%41' }],
  ['hdfs://nn', { scheme: 'hdfs', authority: 'nn', path: '' }],
  ['hdfs:///a', { scheme: 'hdfs', path: '/a' }],
  ['file:/a', { scheme: 'file', path: '/a' }],
  ['a/b:c', { path: 'a/b:c' }],
])('%s is split as Hadoop splits it', (text, parts) => {
  expect(parsePath(text)).toEqual(parts);
});

test.each(['*a', '{a,a}', '{*,?a}'])('a pattern of many "%s" gets its answer', async (piece) => {
  const name = 'a'.repeat(100);
  expect(await matches([`/${name}b`, `/${name}c`], `/${piece.repeat(100)}b`)).toEqual([`/${name}b`]);
});

test('a pattern matches what its regular expression does', async () => {
  const atom = fc.constantFrom(['a', 'a'], ['b', 'b'], ['?', '.'], ['*', '.*'], ['[!a]', '[^a]']);
  const join = (parts, side, separator) => parts.map((part) => part[side]).join(separator);
  const sequenceOf = (part) =>
    fc.array(part, { maxLength: 3 }).map((parts) => [join(parts, 0, ''), join(parts, 1, '')]);
  const groupOf = (part) =>
    fc
      .array(sequenceOf(part), { minLength: 1, maxLength: 3 })
      .map((choices) => [`{${join(choices, 0, ',')}}`, `(${join(choices, 1, '|')})`]);
  const patterns = sequenceOf(fc.oneof(atom, groupOf(fc.oneof(atom, groupOf(atom)))));
  const names = fc.string({ unit: fc.constantFrom('a', 'b'), maxLength: 5 });
  const property = fc.property(patterns, names, ([pattern, source], name) => {
    expect(compileName(pattern)(name)).toBe(new RegExp(`^${source}$`).test(name));
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

// The search is only as good as its judges. Each must refuse what is wrong, and nothing else.
import { describe, expect, test } from 'vitest';
import { Content } from '../../../services/simulator/race/content.ts';
import { History } from '../../../services/simulator/race/history.ts';
import { type Change, Tree } from '../../../services/simulator/race/tree.ts';
import { trialOf } from '../../../services/simulator/search/seed.ts';
import { shrink } from '../../../services/simulator/search/shrink.ts';

const EMPTY = new Tree(new Map(), new Map([['/q', 3]]));

describe('the tree', () => {
  const tree = EMPTY.mkdirs('/a/b').tree.create('/a/f', 7, false).tree.mkdirs('/q').tree;
  const cases: Record<string, [change: Change, answer: string, entries?: Record<string, unknown>]> = {
    'a folder below a file': [tree.mkdirs('/a/f/g'), 'refused'],
    'a file without a parent': [tree.create('/x/f', 8, false), 'refused'],
    'a file over another': [tree.create('/a/f', 8, false), 'refused', { '/a/f': 7 }],
    'an overwrite': [tree.create('/a/f', 8, true), 'done', { '/a/f': 8 }],
    'a move into itself': [tree.rename('/a', '/a/b/c', false), 'refused'],
    'a file moved over a folder': [tree.rename('/a/f', '/a/b', true), 'refused'],
    'a move of a folder': [tree.rename('/a', '/z', false), 'done', { '/z/f': 7, '/a/f': undefined }],
    'a move past a quota': [tree.rename('/a', '/q/a', false), 'over quota', { '/a/f': 7 }],
    'folders past a quota': [tree.mkdirs('/q/1/2/3'), 'over quota', { '/q/1/2': 'folder' }],
    'a delete': [tree.delete('/a'), 'done', { '/a/f': undefined, '/q': 'folder' }],
  };
  test.for(Object.entries(cases))('%s', ([, [change, answer, entries = {}]]) => {
    expect(change.answer).toBe(answer);
    for (const [path, entry] of Object.entries(entries)) expect(change.tree.at(path)).toBe(entry);
  });
});

describe('a history', () => {
  /** `(` and `)` begin and answer a mkdirs, `?` leaves it unanswered, `!` rules it out. `y` and `n` are looks. */
  function check(script: string): void {
    const history = new History<Tree>();
    const mkdirs = (tree: Tree) => tree.mkdirs('/a').tree;
    let span = history.begin();
    for (const letter of script) {
      if (letter === '(') span = history.begin();
      else if (letter === ')') history.answered(span, 'mkdirs', mkdirs);
      else if (letter === '?') history.possible(span, 'mkdirs', mkdirs);
      else if (letter === '!') history.end(span);
      else if (letter === 'd') history.answered(history.begin(), 'delete', (tree) => tree.delete('/a').tree);
      else {
        const fits = (tree: Tree) => (tree.at('/a') === 'folder') === (letter === 'y');
        history.answered(history.begin(), letter, (tree) => (fits(tree) ? tree : undefined));
      }
    }
    history.check(EMPTY);
  }

  test.for(['n()y', '(ny)y', '(nn)y', '(?nn', '(?nny', '(?!y', '(?!n', '(?ydn'])(
    '%s has an order',
    (script) => {
      expect(() => check(script)).not.toThrow();
    },
  );

  test.for(['y()', '()n', '(yn)', '(?yn', '(?!ny', '(?ydy'])('%s has none', (script) => {
    expect(() => check(script)).toThrow('No order of the operations explains');
  });
});

describe("a file's content", () => {
  /** The first writer synced "ab", flushed "cd" to two machines, and wrote "ef". */
  function written() {
    const content = new Content();
    const first = content.beginAt(0);
    first.add(Buffer.from('ab'));
    first.synced();
    first.add(Buffer.from('cd'));
    first.flushed(['one', 'two'], 0);
    first.add(Buffer.from('ef'));
    const objectTo = (text: string) => content.objectTo(Buffer.from(text), content.promises());
    return { content, first, objectTo };
  }

  test('has what was acknowledged, and no more than was written', () => {
    const { objectTo } = written();
    expect(['abcd', 'abcde', 'abcdef'].map(objectTo)).toEqual([undefined, undefined, undefined]);
    expect(objectTo('abc')).toBe('has 3 bytes, but 4 were acknowledged');
    expect(objectTo('abcdefg')).toBe('has 7 bytes, but only 6 were written');
    expect(objectTo('abXd')).toBe('lacks the acknowledged bytes from 0 to 4');
    expect(objectTo('abcdX')).toBe('has bytes that nobody wrote there');
  });

  test('may lose flushed bytes only with the power of the whole pipeline', () => {
    const { first, objectTo } = written();
    first.lostPower('one');
    expect(objectTo('ab')).toBe('has 2 bytes, but 4 were acknowledged');
    first.lostPower('two');
    expect(objectTo('ab')).toBeUndefined();
    expect(objectTo('a')).toBe('has 1 bytes, but 2 were acknowledged');
  });

  test('never gets back the bytes that a recovery cut off', () => {
    const { content, objectTo } = written();
    content.beginAt(5).add(Buffer.from('XY'));
    expect(objectTo('abcdeX')).toBeUndefined();
    expect(objectTo('abcdef')).toBe('has bytes that nobody wrote there');
    expect(objectTo('abcd')).toBe('has 4 bytes, but 5 were acknowledged');
  });
});

test('shrinking keeps just what the failure needs, and does not drift to another failure', async () => {
  const trial = trialOf(1);
  const needed = [trial.race.events[9], trial.race.events[30]];
  const shrunk = await shrink({ trial, violation: 'lost /a' }, async ({ race, cluster }) => {
    const isHit = needed.every((event) => race.events.includes(event)) && 'dfs.blocksize' in cluster.set;
    return isHit ? 'lost /b' : 'something else';
  });
  expect(shrunk.trial.race.events).toEqual(needed);
  expect(Object.keys(shrunk.trial.cluster.set)).toEqual(['dfs.blocksize']);
  expect(shrunk.violation).toBe('lost /b');
});

import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { z } from 'zod';
import { parseScenario } from '../../../services/simulator/scenario/parse.ts';
import { jsonSchema } from '../../../services/simulator/scenario/scenario.ts';
import { parseShipped, readShipped, SHIPPED_SCENARIOS } from '../../support/scenarios.ts';

const afterOneStep = (lines: string) => `steps:\n  - wait: 1s\n${lines}`;

test.for([
  ['', 'a.yaml:1: '],
  ['name: x', 'a.yaml:1: '],
  ['steps: []', 'a.yaml:1: steps: '],
  [afterOneStep('  - write: { path: /a\n'), /^a.yaml:[34]: /],
  [afterOneStep('  - wirte: { path: /a }'), 'a.yaml:3: expected exactly one of write, append'],
  [afterOneStep('  - write:\n      path: /a\n      sise: 1m'), 'a.yaml:5: write.sise: unknown key'],
  [afterOneStep('  - write:\n      path: a'), 'a.yaml:4: write.path: expected an absolute path'],
  [afterOneStep('  - write: { size: 1m }'), 'a.yaml:3: write.path: '],
  [afterOneStep('  - write: { path: /a, size: 2g }'), 'a.yaml:3: write.size: expected at most 1g'],
  [afterOneStep('  - wait: soon'), /^a.yaml:3: wait: /],
  [afterOneStep('  - wait:'), 'a.yaml:3: wait: expected a number, with or without a unit'],
  [afterOneStep('---\nsteps: []'), 'a.yaml:3: a file holds one scenario'],
  [afterOneStep('  - fault: { kind: melt, target: dn1 }'), 'a.yaml:3: fault.kind: '],
  [afterOneStep('  - expect: { replicas: 3 }'), 'a.yaml:3: expect.of: '],
  [afterOneStep('  - expect: { readable: /a, closed: /a }'), 'a.yaml:3: expect: expected exactly one of'],
  [afterOneStep('  - { wait: 1s, fails: true }'), /^a.yaml:3: .*fails/],
  [afterOneStep('  - finish: w'), 'a.yaml:3: no earlier step is named w'],
  [afterOneStep('  - expect: { job: j }'), 'a.yaml:3: no earlier job is named j'],
  [afterOneStep('  - job: { hold: j }\n  - job: { hold: j }'), 'a.yaml:4: an earlier step is named j too'],
  [afterOneStep('  - job: { hold: j, background: k }'), 'a.yaml:3: a step takes background or hold'],
  [afterOneStep('  - *nothing'), /^a.yaml: .*nothing/],
  [afterOneStep('cluster:\n  nodes: 0'), 'a.yaml:4: cluster.nodes: '],
  [afterOneStep('  - wait: x\n  - clear: x'), /^a.yaml:3: .*\na.yaml:4: /],
] as const)('%j is refused with %s', ([yaml, message]) => {
  expect(() => parseScenario(yaml, 'a.yaml')).toThrow(message);
});

test('a file that is too large or too deep is refused', () => {
  expect(() => parseScenario('['.repeat(20_000), 'a.yaml')).toThrow('a.yaml:1: nested too deeply');
  expect(() => parseScenario('['.repeat(2 ** 20 + 1), 'a.yaml')).toThrow('1 MB at most');
});

test('units are resolved, and settings stay as typed', () => {
  const yaml =
    'cluster: { set: { umask: 022, on: true } }\r\nsteps:\r\n  - write: { path: /a//b/, size: 2k }\r\n';
  expect(parseScenario(yaml, 'a.yaml')).toEqual({
    path: 'a.yaml',
    scenario: {
      cluster: { nodes: 4, racks: 2, set: { umask: '022', on: 'true' } },
      steps: [{ write: { path: '/a/b', size: 2048 } }],
    },
    sources: [{ line: 3, text: 'write: { path: /a//b/, size: 2k }' }],
  });
});

test('a scenario that is written out as YAML reads back the same', () => {
  for (const scenario of SHIPPED_SCENARIOS.map(parseShipped))
    expect(parseScenario(stringify(scenario), 'a.yaml').scenario).toEqual(scenario);
});

test('the JSON Schema takes the shipped scenarios, and refuses a misspelt key', () => {
  const schema = z.fromJSONSchema(jsonSchema());
  expect(SHIPPED_SCENARIOS.length).toBeGreaterThanOrEqual(15);
  expect(SHIPPED_SCENARIOS.filter((path) => !schema.safeParse(parse(readShipped(path))).success)).toEqual([]);
  expect(schema.safeParse({ steps: [{ write: { path: '/a', sise: 1 } }] }).success).toBe(false);
});

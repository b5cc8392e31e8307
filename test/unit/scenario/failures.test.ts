// A scenario is worth something only if it can fail. In each of these, the last step must, and no other.
import { expect, test } from 'vitest';
import { ModelFile } from '../../../services/simulator/scenario/model.ts';
import { parseScenario } from '../../../services/simulator/scenario/parse.ts';
import { simulateScenario } from '../../../services/simulator/scenario/simulated.ts';

const WRITE = 'write: { path: /a, size: 10k }';
const ABANDON = 'write: { path: /a, size: 10k, writerDies: true }';
const JOB = ['job: { executors: 1, records: 100, background: j }', 'finish: j'];
const fault = (kind: string, target: string) => `fault: { kind: ${kind}, target: '${target}' }`;

function simulate(steps: string[], onWarning?: (warning: string) => void, set = '') {
  const yaml = `{ cluster: { nodes: 3, set: { ${set} } }, steps: [${steps.map((step) => `{ ${step} }`)}] }`;
  return simulateScenario(parseScenario(yaml, 'test.yaml').scenario, { seed: 1, onWarning });
}

const cases: Record<string, [steps: string[], failure: string | RegExp]> = {
  'readable, with all replicas gone': [
    [WRITE, fault('kill', 'dn1,dn2,dn3'), 'expect: { readable: /a }'],
    'BlockMissingException',
  ],
  'readable, of a file that was never written': [['expect: { readable: /a }'], 'FileNotFoundException'],
  'readable, of a folder with nothing to check': [['expect: { readable: /tmp }'], /\/tmp/],
  'writable, with no DataNode': [[fault('kill', 'dn1,dn2,dn3'), 'expect: { writable: /a }'], 'IOException'],
  missing: [[WRITE, 'expect: { missing: /a }'], '/a exists'],
  closed: [[ABANDON, 'expect: { closed: /a }'], '/a is open'],
  open: [[WRITE, 'expect: { open: /a }'], '/a is closed'],
  down: [['expect: { down: dn1 }'], 'dn1 is up'],
  'replicas, before the NameNode knows of a death': [
    [WRITE, fault('kill', 'dn2'), 'expect: { replicas: 3, of: /a }'],
    'Block 0 of /a has good copies on 2 node(s) [dn1, dn3], not on 3',
  ],
  'replicas, before the NameNode knows of corruption': [
    [WRITE, 'fault: { kind: corrupt, path: /a }', 'expect: { replicas: 3, of: /a }'],
    '2 node(s) [dn2, dn3]',
  ],
  'replicas, on a paused node': [
    [WRITE, fault('pause', 'dn3'), 'expect: { replicas: 3, of: /a }'],
    '[dn1, dn2]',
  ],
  'replicas, with too many': [[WRITE, 'expect: { replicas: 2, of: /a }'], '3 node(s)'],
  'replicas, of an empty file': [['write: { path: /a }', 'expect: { replicas: 3, of: /a }'], 'has no blocks'],
  racks: [[WRITE, fault('kill', '/rack2'), 'expect: { racks: 2, of: /a }'], '1 rack(s) [/rack1], not on 2'],
  within: [[ABANDON, 'expect: { closed: /a, within: 5s }'], 'Not met within 5000 ms: /a is open'],
  'within, with no answer': [
    [fault('pause', 'nn1'), 'expect: { missing: /a, within: 5s }'],
    'Not met within 5000 ms: no answer came in time',
  ],
  "a job's history": [[...JOB, 'expect: { job: j, attempts: 2 }'], 'The job j has attempts: 1, not 2'],
  'a job that has not ended': [[JOB[0], 'expect: { job: j }'], 'The job j has no result'],
  'a job in an unknown queue': [['job: { queue: nowhere }'], 'nowhere'],
  'a flood that is refused': [
    ['flood: { call: mkdirs, path: /x, calls: 5, user: eve }'],
    'Permission denied',
  ],
  'a delete of nothing': [['delete: { path: /a }'], 'Nothing was deleted at /a'],
  'fails, on a step that succeeds': [[`${WRITE}, fails: true`], 'It should have failed, but succeeded'],
  'fails, with another error': [
    ['read: { path: /a }, fails: AccessControlException'],
    'but failed with FileNotFoundException',
  ],
  'a background step, at its finish': [
    ['write: { path: /a, user: eve, background: w }', 'wait: 1s', 'finish: w'],
    'Permission denied',
  ],
  'a background step that nothing finishes': [
    ['write: { path: /a, user: eve, background: w }'],
    'Permission denied',
  ],
  timeout: [[fault('pause', 'nn1'), `${WRITE}, timeout: 3s`], 'Timed out after 3000 ms'],
  'an unknown target': [[fault('kill', 'dn9')], 'Unknown target "dn9"'],
  'an unknown part of a held step': [
    ['write: { path: /a, size: 1k, hold: w }', fault('kill', 'w.am')],
    'w has no am, only pipeline1, pipeline2, pipeline3',
  ],
};

test.for(Object.entries(cases))('%s fails', async ([, [steps, message]]) => {
  const { failure } = await simulate(steps);
  expect(failure?.failure).toMatch(message);
  expect(failure?.index).toBe(steps.length - 1);
});

test('nothing runs after a failure', async () => {
  const { steps } = await simulate(['expect: { down: dn1 }', WRITE]);
  expect(steps).toHaveLength(1);
});

test('within gives up on time, though a call hangs', async () => {
  const { failure } = await simulate([fault('pause', 'nn1'), 'expect: { missing: /a, within: 5s }']);
  expect(failure?.durationMs).toBeCloseTo(5000);
});

test('a setting without effect is reported', async () => {
  const warnings: string[] = [];
  await simulate(['wait: 1s'], (warning) => warnings.push(warning), 'dfs.blocksise: 1m');
  expect(warnings).toEqual([expect.stringContaining('dfs.blocksise')]);
});

test.for([
  ['abXd', 'has a wrong byte at offset 2'],
  ['a', 'has 1 bytes, but 2 were acknowledged'],
  ['abcde', 'has 5 bytes, but 4 were written'],
  ['old', 'has a wrong byte at offset 0'],
])('a file that reads as %s is a violation', async ([actual, message]) => {
  const file = new ModelFile();
  file.holds({ bytes: Buffer.from('old'), promisedBytes: 3 });
  file.holds({ bytes: Buffer.from('abcd'), promisedBytes: 2 });
  await expect(file.check('/a', async () => Buffer.from('abc'))).resolves.toEqual(Buffer.from('abc'));
  await expect(file.check('/a', async () => Buffer.from(actual))).rejects.toMatchObject({
    name: 'Violation',
    message: `/a ${message}`,
  });
});

test.each([
  ['{ kind: kill, target: dn1, when: { stage: colect } }', 'The trigger of this fault never fired'],
  ['{ kind: corrupt, path: /b, when: { call: create } }', 'The fault could not strike: /b is not a file'],
])('the fault %s fails its scenario at the end, since it has not struck', async (dud, reason) => {
  const { failure } = await simulate([`fault: ${dud}`, WRITE, ...JOB]);
  expect(failure).toMatchObject({ index: 0, failure: reason });
});

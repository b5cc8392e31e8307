// Each way of running a job compiles it differently, and shipping must see through them all.
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { startExecutor } from '../../unit/code/executor-process.ts';
import { install, PROJECT_DIR } from './installation.ts';

const { cli, engine, folderWith, remove } = install();
const executor = startExecutor();
afterAll(async () => {
  await executor.stop();
  remove();
});

const PACKAGES = {
  'node_modules/shout/package.json': '{ "type": "module", "exports": "./index.js" }',
  'node_modules/shout/index.js':
    "import mark from 'mark'; export const shout = (s) => s.toUpperCase() + mark();",
  'node_modules/mark/package.json': '{}',
  'node_modules/mark/index.js': "module.exports = () => '!';",
  'node_modules/words/package.json': '{}',
  'node_modules/words/index.js':
    "exports.read = () => require('fs').readFileSync(__dirname + '/data', 'utf8');",
  'node_modules/words/data': 'from a data file',
};

const job = (extension) => `import { basename } from 'node:path';
import { createCodePacker } from ${JSON.stringify(engine)};
import { shout } from 'shout';
import words from 'words';
import { Unit, twice } from './units.${extension}';

const packer = createCodePacker();
const factor = 7;
const socket = 1;
function pack(fn) {
  try {
    return packer.pack(fn).toString('base64');
  } catch (error) {
    return error.message;
  }
}
const withSocket = (socket) => () => socket;
const failing = () => {
  // A compiler drops this line.
  throw new Error('boom');
};
const working = (x) => {
  const inner = () => twice(x) * factor * socket;
  return [inner(), new Unit().name, shout(basename('/a/b'))];
};
console.log(JSON.stringify([working, failing, withSocket(process.stdin), () => words.read()].map(pack)));
`;
const UNITS =
  "export class Unit { name = 'm'; } export const twice = (x) => 2 * x; export const w = new WeakMap();";

const tsx = join(PROJECT_DIR, 'node_modules/tsx/dist/cli.mjs');
const launchers = [
  ['minidoop submit', 'ts', 'commonjs', [cli, 'submit']],
  ['node', 'js', 'module', []],
  ['tsx, as an ES module', 'ts', 'module', [tsx]],
  ['tsx, as CommonJS', 'ts', 'commonjs', [tsx]],
];

test.each(launchers)('functions travel from a job run by %s', async (_name, extension, type, launcher) => {
  const file = `job.${extension}`;
  const cwd = folderWith({
    ...PACKAGES,
    'package.json': JSON.stringify({ type }),
    [file]: job(extension),
    [`units.${extension}`]: UNITS,
  });
  const { stdout, stderr } = spawnSync(process.execPath, [...launcher, file], { cwd, encoding: 'utf8' });
  expect(stderr).toBe('');
  const [working, failing, refusal, reading] = JSON.parse(stdout);
  const call = (packed, ...args) => executor.call(Buffer.from(packed, 'base64'), ...args);

  expect(await call(reading)).toBe('from a data file');
  expect(refusal).toContain(`The function at ${join(cwd, file)}:17 uses \`socket\`, which`);
  rmSync(cwd, { recursive: true });
  expect(await call(working, 3)).toEqual([42, 'm', 'B!']);
  await expect(call(failing)).rejects.toThrow(`${file}:20:9`);
});

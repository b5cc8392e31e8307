import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, test } from 'vitest';
import { install } from './installation.ts';

const { cli, folderWith, remove } = install();
afterAll(remove);

function submit(files, ...args) {
  const cwd = folderWith(files);
  return { cwd, ...spawnSync(process.execPath, [cli, 'submit', ...args], { cwd, encoding: 'utf8' }) };
}

test('a TypeScript job has its imports, its arguments and its own URL', () => {
  const files = {
    'job.ts': `
      import { createCodePacker } from 'minidoop/engine';
      import { Level } from './level.js';
      import { url } from './lib';
      import limits from './limits.json';
      import legacy from './legacy.js';
      const found: unknown[] = await Promise.resolve([typeof createCodePacker, Level.High, limits.most, legacy]);
      console.log(JSON.stringify([found, process.argv.slice(1), import.meta.url, url]));`,
    'level.ts': 'export enum Level { Low, High }',
    'lib/index.ts': 'export const url = import.meta.url;',
    'limits.json': '{ "most": 9 }',
    'legacy.js': "module.exports = require('node:path').sep;",
  };
  const { cwd, stdout, stderr } = submit(files, 'job.ts', 'in', '--queue', 'mine', '-h');
  expect(stderr).toBe('');
  expect(JSON.parse(stdout)).toEqual([
    ['function', 1, 9, '/'],
    [join(cwd, 'job.ts'), 'in', '--queue', 'mine', '-h'],
    pathToFileURL(join(cwd, 'job.ts')).href,
    pathToFileURL(join(cwd, 'lib/index.ts')).href,
  ]);
});

test('a JavaScript job may use import in a CommonJS package, and sets the exit status', () => {
  const files = {
    'package.json': '{ "type": "commonjs" }',
    'job.js': "import 'node:os'; process.exitCode = 7;",
  };
  expect(submit(files, 'job.js')).toMatchObject({ status: 7, stdout: '', stderr: '' });
});

test('the job is the main module, and CommonJS finds the engine too', () => {
  const files = {
    'job.ts': `
      import legacy from './legacy.cjs';
      import { isMain } from './lib';
      console.log(import.meta.main, isMain, legacy);`,
    'lib.ts': 'export const isMain = import.meta.main;',
    'legacy.cjs': "module.exports = typeof require('minidoop/engine').createCodePacker;",
  };
  expect(submit(files, 'job.ts')).toMatchObject({ stdout: 'true false function\n', stderr: '' });
});

test("options reach the engine under Spark's keys", () => {
  const flags = '--dir c --queue Dev --num-executors 3 --executor-cores 2 --executor-memory 2g';
  const settings = '--conf spark.yarn.queue=QA --conf a=b=c';
  const files = { 'job.mjs': 'console.log(process.env.MINIDOOP_SUBMIT);' };
  const { cwd, stdout } = submit(files, ...`${flags} ${settings} job.mjs`.split(' '));
  expect(JSON.parse(stdout)).toEqual({
    dir: join(cwd, 'c'),
    conf: {
      'spark.app.name': 'job.mjs',
      'spark.yarn.queue': 'Dev',
      'spark.executor.instances': '3',
      'spark.executor.cores': '2',
      'spark.executor.memory': '2g',
      a: 'b=c',
    },
  });
});

const failures = [
  ['a syntax error', 'const a = 1;\nconst b: = 2;', [], /Unexpected "="[\s\S]*job\.ts:2:9/],
  ['a missing import', "import './nope';", [], /^Cannot find module '.*nope' imported from .*job\.ts\n$/],
  [
    'an error, though a timer is running',
    "type A = 1;\n\nsetInterval(() => {}, 1000);\nthrow new Error('boom');",
    [],
    /Error: boom\n.*job\.ts:4:7/,
  ],
  ['a setting without a value', '', ['--conf', 'a'], /Expected KEY=VALUE/],
  ['a missing job', '', ['other.ts'], /There is no job file other\.ts/],
];

test.each(failures)('%s fails the run', (_name, job, options, message) => {
  const { status, stdout, stderr } = submit({ 'job.ts': job }, ...options, 'job.ts');
  expect(stderr).toMatch(message);
  expect([status, stdout]).toEqual([1, '']);
});

test('Ctrl-C stops a job, even a busy one', async () => {
  const cwd = folderWith({ 'job.ts': "console.log('running'); for (;;);" });
  const child = spawn(process.execPath, [cli, 'submit', 'job.ts'], { cwd });
  await once(child.stdout, 'data');
  child.kill('SIGINT');
  expect(await once(child, 'close')).toEqual([null, 'SIGINT']);
});

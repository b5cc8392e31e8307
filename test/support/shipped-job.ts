// A job that uses all that can be shipped with one, for our cluster and for Apache's.
import { mkdir, rm, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { create as createTar } from 'tar';

const AWKWARD_VALUE = '{"a":{"b":"$HOME `x` \\\\ <CPS> {{PWD}} é"}}';

const FILES = {
  'node_modules/.store/shout/node_modules/shout/package.json':
    '{ "type": "module", "exports": "./index.js" }',
  'node_modules/.store/shout/node_modules/shout/index.js':
    "import mark from 'mark'; export const shout = (s) => s.toUpperCase() + mark();",
  'node_modules/mark/package.json': '{}',
  'node_modules/mark/index.js':
    "module.exports = () => require('fs').readFileSync(__dirname + '/data', 'utf8');",
  'node_modules/mark/data': '!',
  'lib/index.ts':
    'export class Scale { constructor(private by: number) {} of(x: number) { return x * this.by; } }',
  'limits.json': '{ "factor": 7 }',
  'stop words.txt': 'the',
  'tables/cities.txt': 'Lima',
  'job.ts': `import { readFileSync } from 'node:fs';
import { createContext, SparkFiles } from 'minidoop/engine';
import { shout } from 'shout';
import { Scale } from './lib';
import limits from './limits.json';

const read = (name: string, inside = '') => readFileSync(SparkFiles.get(name) + inside, 'utf8');
const scale = new Scale(limits.factor);
const sc = await createContext({ conf: { 'spark.executor.instances': 1, 'spark.executorEnv.LATE': 'too' } });
const [seen] = await sc.parallelize([6], 1).map((x) => {
  const { env, execPath } = globalThis.process;
  console.log('from a task');
  const node = execPath.includes('/filecache/') ? 'shipped' : 'installed';
  return [scale.of(x), shout(read('stop')), read('db', '/tables/cities.txt'), env.AWKWARD, env.LATE, node];
}).collect();
console.log(JSON.stringify([seen, read('stop'), process.argv.slice(2)]));
`,
};

export async function writeFiles(dir: string, files: Record<string, string>) {
  for (const [name, text] of Object.entries(files)) {
    await mkdir(dirname(join(dir, name)), { recursive: true });
    await writeFile(join(dir, name), text);
  }
}

/** The job never stops its context. `args` are for a `submit` that runs in `dir`. */
export async function writeShippedJob(dir: string) {
  await writeFiles(dir, FILES);
  await symlink('.store/shout/node_modules/shout', join(dir, 'node_modules/shout'));
  await createTar({ file: join(dir, 'tables.tgz'), cwd: dir, gzip: true }, ['tables']);
  const jobArgs = ['two words', '$HOME', '--name'];
  return {
    args: [
      ...['--files', 'stop words.txt#stop', '--archives', 'tables.tgz#db'],
      ...['--conf', `spark.executorEnv.AWKWARD=${AWKWARD_VALUE}`, 'job.ts', ...jobArgs],
    ],
    output: (node: 'shipped' | 'installed') =>
      `${JSON.stringify([[42, 'THE!', 'Lima', AWKWARD_VALUE, 'too', node], 'the', jobArgs])}\n`,
    /** As the cluster's nodes never had them. */
    removeSources: () => rm(dir, { recursive: true }),
  };
}
